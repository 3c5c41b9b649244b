// It reuses freed buffers and asks for huge pages; page faults were a fifth of a large run.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    mrlens::cli::main()
}
