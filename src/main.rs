//! The `stackchan-bridge` executable. All of the command is in the library.

fn main() -> std::process::ExitCode {
    stackchan_bridge::main()
}
