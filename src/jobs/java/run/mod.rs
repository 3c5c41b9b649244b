//! Runs a Java program. Its main and its tasks run in a JVM, through the runner in `assets/java`,
//! and the engine is the shuffle between them.

mod confine;
mod conversation;
mod description;
mod inputs;
mod job;
mod jvm;
mod ranks;
mod task;
mod wire;

use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

pub use jvm::IdleJvms;

use super::{Jar, Program, toolchain};
use crate::engine::{KeyKind, SideFilePreview};
use crate::input::Input;
use crate::jobs::child::TaskFolders;
use crate::jobs::{Defaults, Driver, Setup, SideFile, SubmittedJob};
use crate::run_handle::RunHandle;
use conversation::{Connection, Conversation, Then};
use description::{Description, KeyOrder};
use inputs::{JobFile, PlacedInput};
use job::JavaJob;
use jvm::Jvm;
use ranks::Ranks;
use wire::{Fields, Message, reply, request};

/// A program whose main is running.
struct Main {
    program: Program,
    conversation: Conversation,
    connection: Arc<Connection>,
    /// It is only taken when this is dropped.
    jvm: Option<Jvm>,
    input: PlacedInput,
    side_files: Vec<SideFilePreview>,
    /// Whether main is waiting for a job to end.
    has_submitted: bool,
    prints: String,
}

pub fn start(program: &Program, input: &Input, setup: &Setup) -> Result<Box<dyn Driver>> {
    setup.run_handle.begin("Starting Java", 0);
    let tools = toolchain::find(setup.python)?;
    let folders = TaskFolders::new(setup.side_files, setup.with_launch_folder)?;
    let jvm = program.idle_jvms.take(&tools, folders, input.bytes())?;
    let input = PlacedInput::new(input, &jvm.run_folder())?;
    let connection = Arc::clone(&jvm.connection);
    let conversation = connection.ask(&main_request(program, &input, &jvm, setup)?);
    Ok(Box::new(Main {
        program: program.clone(),
        conversation,
        connection,
        jvm: Some(jvm),
        input,
        side_files: setup.side_files.iter().map(SideFile::preview).collect(),
        has_submitted: false,
        prints: String::new(),
    }))
}

/// As `PrivateFiles.java` and `Program.java` read it.
fn main_request(
    program: &Program,
    input: &PlacedInput,
    jvm: &Jvm,
    setup: &Setup,
) -> Result<Message> {
    let text = |path: &Path| path.display().to_string();
    let mut message = Message::new(request::MAIN);
    message.bytes(text(&std::env::current_dir()?)).flag(setup.with_launch_folder);
    message.bytes(text(&input.folder)).bytes(text(&jvm.run_folder().join("written")));
    message.texts(&input.edited_names).texts(&input.edited_copies);
    message.number(program.sources.len());
    let mut lines_before = 0;
    for source in &program.sources {
        message.bytes(&source.name).bytes(&source.code).number(lines_before);
        lines_before += source.code.lines().count();
    }
    let jars = program.jars.iter().map(|jar| write_jar(jar, jvm));
    message.texts(&jars.collect::<Result<Vec<_>>>()?);
    message.bytes(program.main.as_deref().unwrap_or_default());
    let usual = [text(&input.folder), text(&jvm.run_folder().join("output"))];
    message.texts(program.arguments.as_deref().unwrap_or(&usual));
    Ok(message)
}

/// The jar's path, which changes whenever its bytes do.
fn write_jar(jar: &Jar, jvm: &Jvm) -> Result<String> {
    let hash = foldhash::quality::FixedState::default().hash_one(&jar.bytes);
    let path = jvm.jar_folder().join(format!("{hash:x}.jar"));
    if !path.exists() {
        std::fs::write(&path, &jar.bytes)?;
    }
    Ok(path.display().to_string())
}

impl Driver for Main {
    fn next_job(&mut self, run_handle: &RunHandle) -> Result<Option<SubmittedJob>> {
        if self.has_submitted {
            self.conversation.send(&Message::default());
        }
        let mut description = None;
        let take = |tag, fields: &mut Fields| {
            match tag {
                reply::PRINT => self.prints += &fields.text()?,
                reply::JOB => description = Some(Description::read(fields)?),
                _ => {}
            }
            Ok(if tag == reply::PRINT { Then::GoOn } else { Then::Return })
        };
        self.conversation.replies(|| run_handle.check(), take)?;
        self.has_submitted = description.is_some();
        description.map(|description| self.submitted(description, run_handle)).transpose()
    }

    fn take_prints(&mut self) -> String {
        std::mem::take(&mut self.prints)
    }

    fn write_output(
        &mut self,
        run_handle: &RunHandle,
        as_text: bool,
        sink: &mut dyn FnMut(String, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut name = String::new();
        let take = |tag, fields: &mut Fields| {
            match tag {
                reply::FILE => {
                    name = fields.text()?;
                    sink(name.clone(), b"")?;
                }
                reply::BYTES => sink(name.clone(), fields.bytes()?)?,
                _ => return Ok(Then::Return),
            }
            Ok(Then::GoOn)
        };
        let conversation = self.connection.ask(Message::new(request::OUTPUT).flag(as_text));
        conversation.replies(|| run_handle.check(), take)
    }
}

impl Main {
    fn submitted(&self, description: Description, run_handle: &RunHandle) -> Result<SubmittedJob> {
        let files = self.files(&description, run_handle)?;
        let ranks = Ranks::default();
        let keys = match description.keys.order {
            KeyOrder::Text => KeyKind::Text,
            KeyOrder::WholeNumbers => KeyKind::Number,
            KeyOrder::Ranked => ranks.key_kind(),
        };
        let mut info = description.info(&self.program, keys);
        info.side_files = self.side_files.clone();
        let defaults = Defaults {
            reducers: Some(description.reducers.max(1)),
            uses_combiner: description.has_combiner,
            submits_jobs: true,
            ..Defaults::default()
        };
        let job = JavaJob {
            info,
            jvm: Arc::downgrade(&self.connection),
            keys: description.keys,
            ranks,
            sources: files.iter().map(|file| file.source).collect(),
        };
        let files: Vec<_> = files.into_iter().map(|file| file.file).collect();
        let input_count = files.iter().map(|file| file.input_index + 1).max().unwrap_or(1);
        Ok(SubmittedJob { job: Arc::new(job), input: Input { files, input_count }, defaults })
    }

    fn files(&self, job: &Description, run_handle: &RunHandle) -> Result<Vec<JobFile>> {
        let mut files = Vec::new();
        for (number, source) in job.sources.iter().enumerate() {
            files.push(match &source.lines {
                Some(path) => self.input.lines(source, number, path)?,
                None => self.input.records(source, number, self.records(number, run_handle)?),
            });
        }
        // Hadoop has the longest first. That shows only in the names of a map-only job's files.
        if job.reducers > 0 {
            files.sort_by_key(|file| (file.input_index, file.file.name.clone()));
        }
        Ok(files)
    }

    fn records(&self, source: usize, run_handle: &RunHandle) -> Result<Vec<u8>> {
        let mut lines = Vec::new();
        let take = |tag, fields: &mut Fields| {
            if tag != reply::BYTES {
                return Ok(Then::Return);
            }
            lines.extend_from_slice(fields.bytes()?);
            Ok(Then::GoOn)
        };
        let conversation = self.connection.ask(Message::new(request::RECORDS).number(source));
        conversation.replies(|| run_handle.check(), take)?;
        Ok(lines)
    }
}

impl Drop for Main {
    fn drop(&mut self) {
        if let Some(jvm) = self.jvm.take() {
            self.program.idle_jvms.give_back(jvm);
        }
    }
}
