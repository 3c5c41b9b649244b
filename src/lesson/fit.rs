//! How much of a lesson's text fits on the smallest screen, of 80×24.

use anyhow::{Result, bail};

use super::View;
use crate::explain::Question;
use crate::text::{printable, width};

const CAPTION_COLUMNS: usize = 78;
const CAPTION_LINES: usize = 3;
/// The width of a stop that is only text.
pub const TEXT_COLUMNS: usize = 70;
/// The lines of such a stop, or of a question with its choices.
const PAGE_LINES: usize = 16;
const ASK_COLUMNS: usize = 76;
const CHOICE_COLUMNS: usize = 73;
/// The lines of a question, its choices and the code below them, within their two borders.
const LINES_WITH_CODE: usize = 15;

fn lines_of(text: &str, columns: usize) -> usize {
    let options =
        textwrap::Options::new(columns).word_splitter(textwrap::WordSplitter::NoHyphenation);
    text.lines().map(|line| textwrap::wrap(&printable(line), &options).len()).sum()
}

pub(super) fn check_caption(caption: &str, view: Option<View>) -> Result<()> {
    if view == Some(View::Text) {
        let lines = lines_of(caption, TEXT_COLUMNS);
        if lines > PAGE_LINES {
            bail!(
                "its text takes {lines} lines of {TEXT_COLUMNS} columns, and {PAGE_LINES} fit at \
                 80×24. Shorten it, or split it over two stops"
            );
        }
        return Ok(());
    }
    let lines = lines_of(caption, CAPTION_COLUMNS);
    // Three full lines may spill onto a fourth when they break between words. The screen has one.
    let only_spills =
        lines == CAPTION_LINES + 1 && width(caption) <= CAPTION_LINES * CAPTION_COLUMNS;
    if lines > CAPTION_LINES && !only_spills {
        bail!(
            "its caption takes {lines} lines of {CAPTION_COLUMNS} columns, and {CAPTION_LINES} fit \
             at 80×24. Shorten it, or give it a stop of its own with \"view\": \"text\""
        );
    }
    Ok(())
}

pub(super) fn check_question(question: &Question) -> Result<()> {
    let texts = question.choices.iter().chain([&question.ask]);
    let lines: usize = texts.map(|text| lines_of(text, TEXT_COLUMNS)).sum();
    if lines > PAGE_LINES {
        bail!(
            "its question and choices take {lines} lines, and {PAGE_LINES} fit at 80×24. Shorten \
             them"
        );
    }
    Ok(())
}

pub(super) fn check_question_with_code(question: &Question, code_lines: usize) -> Result<()> {
    let choices = question.choices.iter().map(|choice| lines_of(choice, CHOICE_COLUMNS));
    let lines = lines_of(&question.ask, ASK_COLUMNS) + choices.sum::<usize>() + code_lines;
    if lines > LINES_WITH_CODE {
        bail!(
            "its question, choices and code take {lines} lines, and {LINES_WITH_CODE} fit at \
             80×24. Shorten them, or remove \"code\""
        );
    }
    Ok(())
}
