//! Grandchildren and grandparents, from a table of children and parents. Each row is filed under
//! both of its people, so that a person's children and parents meet.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::{Builtin, Columns, Mapped, native, tagged};
use crate::engine::{Emitter, Group, Job, Nouns, Pair, Rows, Shape, Side, Story, Value};
use crate::input::table::{self, Column, Row, Want};
use crate::input::{Input, Piece, ReadOptions, RowFormat};
use crate::text::{clip, count, glimpse, thousands};
use Relative::{Child, Parent};

struct SelfJoin;

enum Relative<'a> {
    Child(Piece<'a>),
    Parent(Piece<'a>),
}

impl Builtin for SelfJoin {
    #[inline(always)]
    fn map(&self, row: &Row, out: &mut Emitter) -> Mapped {
        if let Some((child, parent)) = row.pair() {
            out.emit(parent, Child(child));
            out.emit(child, Parent(parent));
        }
        Ok(())
    }

    #[inline(always)]
    fn reduce(&self, person: &Group, out: &mut Rows) -> Result<()> {
        let (children, parents) = person.sides();
        for (child, parent) in out.cross(children, parents) {
            out.emit((child, parent))?;
        }
        Ok(())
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

pub fn build(input: &mut Input, columns: &Columns, options: &ReadOptions) -> Result<Arc<dyn Job>> {
    let option = "--on CHILD=PARENT";
    let asked = match columns.on.as_deref().map(|on| on.split_once('=')) {
        Some(Some((child, parent))) if child != parent => vec![Column::parse(child)?, Column::parse(parent)?],
        Some(_) => bail!("self-join needs two different columns: {option}"),
        None => Vec::new(),
    };
    let want = Want {
        asked,
        option,
        usual_width: 2,
        usual_keys: &[0, 1],
        usual_names: &["child", "parent"],
        ..Want::default()
    };
    table::lay_out(&mut input.files, &want, options)?;
    let nouns =
        Nouns { key: "person/people", value: "relative", sides: Some(["child/children".into(), "parent".into()]) };
    let header = Some(b"grandchild\tgrandparent".into());
    let shape = Shape { format: RowFormat::QuotedTabs, header, nouns, ..Shape::default() };
    Ok(native(SelfJoin, "self-join", include_str!("self_join.rs"), shape))
}

fn name(bytes: &[u8]) -> String {
    clip(&glimpse(bytes), 24)
}

impl Story for SelfJoin {
    fn show_value(&self, value: &[u8]) -> String {
        format!("{}:{}", ["child", "parent"][Side::of(value) as usize], glimpse(&value[1..]))
    }

    fn tell_map(&self, _: &str, first: Pair, _: usize) -> Option<String> {
        let (child, parent) = (name(&first.value[1..]), name(first.key));
        Some(format!("The row is filed twice: {child} as {parent}'s child, and {parent} as {child}'s parent."))
    }

    fn tell_reduce(&self, person: &Group, rows: u64, _: &str, _: u64) -> Option<String> {
        let (children, parents) = person.sides();
        let (children, parents) = (children.len(), parents.len());
        let product =
            if rows > 0 { format!("{} × {} = ", thousands(children), thousands(parents)) } else { String::new() };
        let (children, parents) = (count(children, "child/children"), count(parents, "parent"));
        Some(format!("{} has {children} and {parents}, so {product}{}.", name(person.key()), count(rows, "row")))
    }
}
