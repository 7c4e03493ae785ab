//! The parts of the test support whose failure would go unnoticed.

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::control_plane::ControlPlane;
use crate::support::download::{Checksum, Download, sha256};
use crate::support::http::{Reply, Server};
use crate::support::run::reveals;
use crate::support::samples::gzip;
use crate::support::workspace::Workspace;

const PROGRAM: &[u8] = b"#!/bin/sh\n";

/// Serves a bare program and an archived one, each with a checksum file in its makers' style.
fn makers() -> Server {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in [("linux/README", &b"text"[..]), ("linux/tool", PROGRAM)] {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, bytes).unwrap();
    }
    let archive = gzip(&archive.into_inner().unwrap());
    let sums = format!(
        "{}  other.tar.gz\n{}  tool.tar.gz\n",
        sha256(b""),
        sha256(&archive)
    );
    Server::start(move |request| {
        let body = match request.url() {
            "/tool" => PROGRAM.to_vec(),
            "/tool.sha256" => sha256(PROGRAM).into(),
            "/tool.tar.gz" => archive.clone(),
            "/SHA256SUMS" => sums.clone().into(),
            _ => return Reply::new(404, "text/plain", ""),
        };
        Reply::new(200, "application/octet-stream", body)
    })
}

#[test]
fn a_download_with_the_right_checksum_is_installed() {
    let (server, workspace) = (makers(), Workspace::new());
    let url = |name| format!("{}/{name}", server.url());
    for (name, checksum, member) in [
        ("tool", Checksum::Pinned(sha256(PROGRAM)), None),
        ("tool", Checksum::Published(url("tool.sha256")), None),
        (
            "tool.tar.gz",
            Checksum::Published(url("SHA256SUMS")),
            Some("linux/tool".to_owned()),
        ),
    ] {
        let target = workspace.path("tool");
        Download {
            url: url(name),
            checksum,
            member,
        }
        .install(&target)
        .unwrap();
        assert_eq!(fs::read(&target).unwrap(), PROGRAM);
        assert!(
            Command::new("test")
                .arg("-x")
                .arg(&target)
                .status()
                .unwrap()
                .success()
        );
        fs::remove_file(target).unwrap();
    }
}

#[test]
fn a_download_that_cannot_be_verified_installs_nothing() {
    let (server, workspace) = (makers(), Workspace::new());
    let url = |name| format!("{}/{name}", server.url());
    for checksum in [
        Checksum::Pinned(sha256(b"something else")),
        Checksum::Published(url("SHA256SUMS")),
        Checksum::Published(url("missing")),
    ] {
        let download = Download {
            url: url("tool"),
            checksum,
            member: None,
        };
        assert!(download.install(&workspace.path("tool")).is_err());
        assert!(workspace.files("").is_empty());
    }
}

#[test]
fn a_secret_is_found_in_every_spelling() {
    let secret = "maple/lantern+26";
    for prefix in ["", "a", "ab", "abc"] {
        assert!(reveals(
            &BASE64_STANDARD.encode(format!("{prefix}{secret}!")),
            secret
        ));
    }
    assert!(reveals(
        "https://user:maple%2Flantern%2B26@example.com",
        secret
    ));
    assert!(!reveals("maple/syrup+26", secret));
}

/// Runs itself again as the process to be killed.
#[test]
fn the_control_plane_goes_when_its_process_is_killed() {
    const VICTIM: &str = "DRIFTSIFT_TEST_VICTIM";
    if env::var_os(VICTIM).is_some() {
        let plane = ControlPlane::start("namespace");
        println!(
            "\nrunning at {} in {}",
            plane.address,
            plane.folder.display()
        );
        std::io::stdin().lines().for_each(drop);
        return;
    }
    let mut victim = Command::new(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap(), "--nocapture"])
        .env(VICTIM, "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(victim.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let place = lines
        .find_map(|line| Some(line.strip_prefix("running at ")?.to_owned()))
        .unwrap();
    let (address, folder) = place.split_once(" in ").unwrap();
    assert!(TcpStream::connect(address).is_ok());

    victim.kill().unwrap();
    victim.wait().unwrap();

    let deadline = Instant::now() + Duration::from_secs(30);
    while TcpStream::connect(address).is_ok() || Path::new(folder).exists() {
        assert!(
            Instant::now() < deadline,
            "the control plane in {folder} is still there"
        );
        thread::sleep(Duration::from_millis(100));
    }
}
