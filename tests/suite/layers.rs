//! Each module uses only those below it.

use crate::support::{files_in, path};

/// From the bottom up.
const LAYERS: [&str; 12] = [
    "error",
    "limits",
    "number",
    "syntax",
    "game",
    "loopy",
    "rules",
    "play",
    "render",
    "interpreter",
    "api",
    "cli",
];

#[test]
fn no_module_uses_one_above_it() {
    for file in files_in("src", "rs") {
        let module = file
            .strip_prefix(path("src"))
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        let Some(own) = LAYERS.iter().position(|&layer| layer == module) else {
            assert!(["lib", "main"].contains(&module), "{module} is in no layer");
            continue;
        };
        let text = std::fs::read_to_string(&file).unwrap();
        for above in &LAYERS[own + 1..] {
            assert!(!text.contains(&format!("crate::{above}::")), "{file:?} uses {above}");
        }
        assert!(module == "syntax" || !text.contains("pest::"), "{file:?} uses pest");
        let touches_terminal = |line: &str| {
            !line.trim_start().starts_with("//")
                && ["println!", "stdout()", "stderr()", "process::exit"]
                    .iter()
                    .any(|call| line.contains(call))
        };
        assert!(module == "cli" || !text.lines().any(touches_terminal), "{file:?} prints or exits");
    }
}
