//! The `driftsift` program.

fn main() -> std::process::ExitCode {
    driftsift::run()
}
