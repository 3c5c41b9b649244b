//! `include_dir` notices a changed file, but not a new one.

fn main() {
    for folder in ["assets/java", "assets/lessons", "samples"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
