fn main() -> std::process::ExitCode {
    stackchan_bridge::main()
}
