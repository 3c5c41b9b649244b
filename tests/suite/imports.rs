//! Imports run one way.

use std::path::Path;

/// A module may use only those on later lines.
const LAYERS: [&str; 9] = [
    "cli",
    "tui",
    "lesson diagram",
    "check",
    "scenario",
    "jobs trace",
    "engine",
    "input",
    "run_handle files limits",
];

#[test]
fn no_module_uses_one_above_or_beside_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (depth, module) in LAYERS
        .iter()
        .enumerate()
        .flat_map(|(depth, layer)| layer.split(' ').map(move |module| (depth, module)))
    {
        let files: Vec<_> = ["/**/*.rs", ".rs"]
            .iter()
            .flat_map(|end| glob::glob(&format!("{}/{module}{end}", source.display())).unwrap())
            .collect();
        assert!(!files.is_empty());
        for file in files.into_iter().flatten() {
            let text = std::fs::read_to_string(&file).unwrap();
            let mut forbidden = LAYERS[..=depth]
                .iter()
                .flat_map(|layer| layer.split(' '))
                .filter(|other| *other != module);
            assert_eq!(
                forbidden.find(|other| text.contains(&format!("crate::{other}"))),
                None,
                "in {}",
                file.display()
            );
        }
    }
}
