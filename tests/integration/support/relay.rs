//! Carries bytes between a client and a server without reading them, so TLS stays end to end.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// Adds `round_trip` to every exchange, and returns when both sides have closed.
pub(crate) fn relay(client: &TcpStream, server: SocketAddr, round_trip: Duration) {
    let server = TcpStream::connect(server).unwrap();
    thread::scope(|scope| {
        scope.spawn(|| carry(client, &server, round_trip / 2));
        carry(&server, client, round_trip / 2);
    });
}

/// Reading goes on while earlier bytes wait, so this adds latency but does not limit bandwidth.
fn carry(mut from: &TcpStream, mut to: &TcpStream, delay: Duration) {
    let _ = to.set_nodelay(true);
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(count @ 1..) = from.read(&mut buffer) {
                if sender
                    .send((Instant::now() + delay, buffer[..count].to_vec()))
                    .is_err()
                {
                    break;
                }
            }
        });
        for (due, bytes) in receiver {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            if to.write_all(&bytes).is_err() {
                break;
            }
        }
        let _ = to.shutdown(Shutdown::Write);
    });
}
