//! A stop's moment in the timeline: a time, or a kind of event, which survives other settings.

use anyhow::{Context, Error, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use crate::cluster::{Event, EventKind, Time, Timeline};
use crate::text::count;

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub enum StopMoment {
    #[default]
    Start,
    /// `event` counts from 1 among the events at that time. Without it, all of them have happened.
    Time { time: Time, event: Option<usize> },
    /// `number` counts from 1 among the events of that kind.
    Event { kind: &'static Kind, number: usize },
}

#[derive(Debug)]
pub struct Kind {
    name: &'static str,
    matches: fn(&Timeline, &Event) -> bool,
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

static KINDS: [Kind; 10] = [
    Kind { name: "start", matches: |_, event| event.kind == EventKind::JobStarted },
    Kind { name: "finish", matches: |_, event| event.kind == EventKind::Finished },
    Kind { name: "maps-done", matches: |_, event| event.kind == EventKind::MapsEnded },
    Kind { name: "death", matches: |_, event| event.kind == EventKind::Died },
    Kind { name: "notice", matches: |_, event| event.kind == EventKind::Noticed },
    Kind { name: "lost", matches: |_, event| event.kind == EventKind::OutputLost },
    Kind { name: "rerun", matches: starts_again },
    Kind {
        name: "backup",
        matches: |_, event| matches!(event.kind, EventKind::BackupStarted { .. }),
    },
    Kind { name: "outrun", matches: |_, event| matches!(event.kind, EventKind::Outrun { .. }) },
    Kind {
        name: "end",
        matches: |_, event| matches!(event.kind, EventKind::JobEnded | EventKind::JobFailed),
    },
];

fn starts_again(timeline: &Timeline, event: &Event) -> bool {
    event.kind == EventKind::Started
        && event.attempt.is_some_and(|attempt| timeline.attempts[attempt].is_rerun)
}

impl TryFrom<Value> for StopMoment {
    type Error = Error;

    fn try_from(value: Value) -> Result<Self> {
        let text = value.as_str().map_or(value.to_string(), String::from);
        if let Ok(time) = text.parse() {
            return Ok(Self::Time { time, event: None });
        }
        let (name, number) = text.split_once(':').unwrap_or((&text, "1"));
        if let Some(kind) = KINDS.iter().find(|kind| kind.name == name)
            && let Ok(number @ 1..) = number.parse()
        {
            return Ok(Self::Event { kind, number });
        }
        let names: Vec<&str> = KINDS.iter().map(|kind| kind.name).collect();
        bail!(
            "there is no moment {value}. Give a whole time, or one of {}. \"death:2\" is the \
             second death",
            names.join(", ")
        )
    }
}

impl StopMoment {
    /// An index into the timeline's events.
    pub fn event_in(self, timeline: &Timeline) -> Result<usize> {
        let events = &timeline.events;
        match self {
            Self::Start => Ok(0),
            Self::Time { time, .. } if time > timeline.end => {
                bail!("there is no time {time}: the job ends at {}. Use \"end\"", timeline.end)
            }
            Self::Time { time, event } => {
                let before = events.partition_point(|event| event.time < time);
                let until = events.partition_point(|event| event.time <= time);
                let happened = event.map_or(until, |number| before.saturating_add(number));
                Ok(happened.min(until).saturating_sub(1))
            }
            Self::Event { kind, number } => {
                let is_of_kind = |&index: &usize| (kind.matches)(timeline, &events[index]);
                let found: Vec<usize> = (0..events.len()).filter(is_of_kind).collect();
                found.get(number - 1).copied().with_context(|| {
                    format!(
                        "the timeline has {} of the kind {:?}. Name another \"moment\", or \"set\" \
                         other faults",
                        count(found.len(), "event"),
                        kind.name
                    )
                })
            }
        }
    }
}
