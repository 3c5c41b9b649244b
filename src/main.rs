fn main() -> std::process::ExitCode {
    mrlens::cli::main()
}
