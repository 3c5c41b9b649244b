//! A question that a lecturer wrote: `ask`, `choices`, `answer` and `code`.

use anyhow::{Result, bail};
use serde::Deserialize;
use serde_json::Value;

use crate::engine::Function;
use crate::explain::Question;
use crate::text::count;

/// The keys `a` to `f` answer.
const MOST_CHOICES: usize = 6;

#[derive(Debug, Clone)]
pub struct OwnQuestion {
    pub ask: String,
    pub choices: Vec<String>,
    /// Which of the choices is right, from 0.
    pub answer: usize,
    code: Option<ShownFunction>,
}

/// The function of the job that stands below the choices.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ShownFunction {
    Map,
    Combine,
    Partition,
    Reduce,
}

impl From<ShownFunction> for Function {
    fn from(shown: ShownFunction) -> Self {
        match shown {
            ShownFunction::Map => Self::Map,
            ShownFunction::Combine => Self::Combine,
            ShownFunction::Partition => Self::Partition,
            ShownFunction::Reduce => Self::Reduce,
        }
    }
}

impl OwnQuestion {
    /// `None` if the stop has none of these fields.
    pub(super) fn read(
        ask: Option<&str>,
        choices: &[Value],
        answer: Option<&Value>,
        code: Option<ShownFunction>,
    ) -> Result<Option<Self>> {
        if ask.is_none() && choices.is_empty() && answer.is_none() && code.is_none() {
            return Ok(None);
        }
        let Some(ask) = ask else {
            bail!("it has \"choices\", an \"answer\" or \"code\", but no question. Add \"ask\"");
        };
        if !(2..=MOST_CHOICES).contains(&choices.len()) {
            let choices = count(choices.len(), "choice");
            bail!("its question has {choices}. Give it from 2 to {MOST_CHOICES} \"choices\"");
        }
        let Some(answer) = answer else {
            bail!("its question has no \"answer\". Give the text of the right choice");
        };
        let choices: Vec<String> = choices.iter().map(text_of).collect();
        Ok(Some(Self { ask: ask.into(), answer: find_answer(answer, &choices)?, choices, code }))
    }

    /// The question as it is put, with `fill` applied to each of its texts.
    pub fn filled(&self, fill: impl Fn(&str) -> String) -> Question {
        Question {
            ask: fill(&self.ask),
            choices: self.choices.iter().map(|choice| fill(choice)).collect(),
            answer: self.answer,
            code: self.code.map(Function::from),
            ..Question::default()
        }
    }
}

fn text_of(value: &Value) -> String {
    value.as_str().map_or(value.to_string(), String::from)
}

fn find_answer(answer: &Value, choices: &[String]) -> Result<usize> {
    let text = text_of(answer);
    let by_text = choices.iter().position(|choice| *choice == text);
    let by_place = (0..choices.len()).find(|&index| {
        let letter = Question::letter(index).to_string();
        text.eq_ignore_ascii_case(&letter) || text == (index + 1).to_string()
    });
    match (by_text, by_place) {
        (Some(one), Some(other)) if one != other && answer.is_number() => bail!(
            "its answer {text} could mean the choice \"{text}\" or choice number {text}. Write \
             the right choice's text, in quotes"
        ),
        (Some(index), _) | (None, Some(index)) => Ok(index),
        (None, None) => {
            bail!("its answer {text:?} is not one of its choices. Copy the right choice's text")
        }
    }
}
