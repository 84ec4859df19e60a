//! The `upstar` program.

fn main() -> std::process::ExitCode {
    upstar::main()
}
