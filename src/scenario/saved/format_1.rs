//! The bundled jobs and samples whose text was different in format 1. A file of that format that
//! names one gets the text that it was written for, since its edits and keys quote that text.

use crate::input::Input;
use crate::jobs::Script;

const WEB: &str = include_str!("../../../samples/format-1/web.txt");

pub fn job(name: &str) -> Option<Script> {
    let (file, code) = match name {
        "pagerank" => ("pagerank.py", include_str!("../../../samples/format-1/pagerank.py")),
        "secondary-sort" => {
            ("secondary_sort.py", include_str!("../../../samples/format-1/secondary_sort.py"))
        }
        _ => return None,
    };
    Some(Script::new(file, code))
}

pub fn sample(name: &str) -> Option<Input> {
    if name == "web" { Some(Input::from_texts([("web.txt", WEB)])) } else { None }
}
