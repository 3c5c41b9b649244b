//! Grandchildren and grandparents, from a table of children and parents. Each row is emitted under
//! both of its people, so that a person's children and parents meet.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::native::{self, Builtin, MapResult};
use super::tag::tagged;
use super::{ColumnRole, Columns, Definition};
use crate::bytes::PaddedSlice;
use crate::engine::{
    Emitter, Group, Job, JobInfo, JoinInfo, Narrator, Nouns, Pair, ReduceOutput, Side, Value,
};
use crate::input::table::{self, Column, Row, TableSpec};
use crate::input::{Input, ReadOptions, RowFormat};
use crate::text::{clip, count, preview, thousands};
use Relative::{Child, Parent};

pub const DEFINITION: Definition = Definition {
    name: "self-join",
    inputs: &["input"],
    column_roles: &[
        ColumnRole { name: "Child", input_index: 0 },
        ColumnRole { name: "Parent", input_index: 0 },
    ],
    options: &["--separator", "--header", "--quotes", "--no-quotes", "--on"],
    pseudocode: PSEUDOCODE,
    python: include_str!("../../../samples/jobs/self_join.py"),
    build,
};

const PSEUDOCODE: &str = r#"
map(offset, row):
    child, parent = the two names in the row
    emit(parent, child tagged "child")
    emit(child, parent tagged "parent")

reduce(person, relatives):
    for each grandchild in relatives tagged "child":
        for each grandparent in relatives tagged "parent":
            emit(grandchild, grandparent)
"#;

struct SelfJoin;

enum Relative<'a> {
    Child(PaddedSlice<'a>),
    Parent(PaddedSlice<'a>),
}

impl Builtin for SelfJoin {
    #[inline(always)]
    fn map(&self, row: &Row, out: &mut Emitter) -> MapResult {
        if let Some((child, parent)) = row.pair() {
            out.emit(parent, Child(child));
            out.emit_from(1, child, Parent(parent));
        }
        Ok(())
    }

    #[inline(always)]
    fn reduce(&self, person: &Group, out: &mut ReduceOutput) -> Result<()> {
        let (children, parents) = person.sides();
        out.cross(children, parents, |child, parent| (child, parent))
    }
}

impl Value for Relative<'_> {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        match *self {
            Child(name) => tagged(to, Side::Left, [name]),
            Parent(name) => tagged(to, Side::Right, [name]),
        }
    }
}

fn build(input: &mut Input, columns: &Columns, options: &ReadOptions) -> Result<Arc<dyn Job>> {
    let option = "--on CHILD=PARENT";
    let asked = match columns.on.as_deref().map(|on| on.split_once('=')) {
        Some(Some((child, parent))) if child != parent => {
            vec![Column::parse(child)?, Column::parse(parent)?]
        }
        Some(_) => bail!("self-join needs two different columns: {option}"),
        None => Vec::new(),
    };
    let spec = TableSpec {
        asked,
        option,
        usual_width: 2,
        usual_keys: &[0, 1],
        usual_names: &["child", "parent"],
        ..TableSpec::default()
    };
    table::lay_out(&mut input.files, &spec, options)?;
    let nouns = Nouns { key: "person/people", value: "relative" };
    let join =
        Some(JoinInfo { nouns: ["child/children".into(), "parent".into()], is_self_join: true });
    let header = Some(b"grandchild\tgrandparent".into());
    let info = JobInfo { format: RowFormat::QuotedTabs, header, nouns, join, ..JobInfo::default() };
    Ok(native::job(SelfJoin, &DEFINITION, info))
}

fn name(bytes: &[u8]) -> String {
    clip(&preview(bytes), 16)
}

impl Narrator for SelfJoin {
    fn show_value(&self, value: &[u8]) -> String {
        format!("{}:{}", ["child", "parent"][Side::of(value) as usize], preview(&value[1..]))
    }

    fn tell_map(&self, _: &str, first: Pair, _: usize) -> Option<String> {
        let child = name(&first.value[1..]);
        let parent = name(first.key);
        Some(format!(
            "Map emits two pairs. One says that {parent} has a child, {child}. The other says that {child} has a parent, {parent}."
        ))
    }

    fn tell_reduce(&self, person: &Group, rows: u64, _: &str, _: u64) -> Option<String> {
        let (children, parents) = person.sides();
        let children = children.len();
        let parents = parents.len();
        let facts = format!(
            "{} has {} and {}",
            name(person.key()),
            count(children, "child/children"),
            count(parents, "parent")
        );
        if rows == 0 {
            return Some(format!("{facts}. A row needs one of each, so reduce writes nothing."));
        }
        Some(format!(
            "{facts}. Each child is a grandchild of each parent: {} × {} = {}.",
            thousands(children),
            thousands(parents),
            count(rows, "row")
        ))
    }
}
