//! Where the diagram's boxes go. The font is monospaced, so text is measured in terminal columns.

use crate::explain::{Column, Node, Overview};
use crate::text::{printable, thousands, width};

pub const MARGIN: f32 = 40.0;
pub const TOP: f32 = 108.0;
pub const HEAD: f32 = 24.0;
pub const LINE: f32 = 20.0;
pub const PADDING: f32 = 10.0;
pub const CHARACTER: f32 = 8.5;
/// Of an item's later lines, in characters.
pub const INDENT: usize = 2;
/// Longer text goes on in the next line.
const MOST_COLUMNS: usize = 46;
/// A worksheet wraps sooner, so that its print stays large enough on one page.
const WORKSHEET_COLUMNS: usize = 36;
/// The room for a reader's handwriting, in characters and lines.
const BLANK_COLUMNS: usize = 30;
const BLANK_LINES: f32 = 4.0;
/// A4, on its side, in millimetres.
pub const PAGE_WIDTH: f32 = 297.0;
pub const PAGE_HEIGHT: f32 = 210.0;
const ROW_GAP: f32 = 20.0;
const COLUMN_GAP: f32 = 32.0;
const SHUFFLE_GAP: f32 = 130.0;

pub struct Frame {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

pub struct Layout {
    pub columns: Vec<Vec<Frame>>,
    /// The most characters on a line of a box.
    pub line_width: usize,
    /// The baseline of the first note.
    pub notes: f32,
    pub width: f32,
    pub height: f32,
}

/// SVG would collapse plain spaces, and two keys may differ in nothing else.
pub fn label(text: &str) -> String {
    printable(text).replace(' ', "\u{a0}")
}

/// The whole of a text, on as many lines as it needs.
pub fn lines(text: &str, columns: usize) -> Vec<String> {
    let options = textwrap::Options::new(columns - INDENT)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options).iter().map(|line| label(line)).collect()
}

pub fn more(node: &Node) -> String {
    format!("and {} more", thousands(node.more))
}

impl Frame {
    /// The height at which arrow `n` of `all` meets this box.
    pub fn port(&self, n: usize, all: usize) -> f32 {
        let spacing = (self.height / all as f32).min(22.0);
        self.y + self.height / 2.0 + spacing * (n as f32 - (all - 1) as f32 / 2.0)
    }
}

impl Layout {
    /// The boxes of one task stand in a row, and each side of the shuffle is centred. Blank boxes
    /// fill the page, so their size says nothing about what belongs in them.
    pub fn new(overview: &Overview, are_blank: &[bool], notes: usize, title: &str) -> Self {
        let is_worksheet = are_blank.contains(&true);
        let line_width = if is_worksheet { WORKSHEET_COLUMNS } else { MOST_COLUMNS };
        let all = &overview.columns;
        let shuffle = overview.shuffle_column().unwrap_or(all.len());
        let mut lefts = Vec::new();
        let mut widths = Vec::new();
        let mut x = MARGIN - COLUMN_GAP;
        for (n, column) in all.iter().enumerate() {
            x += if n == shuffle { SHUFFLE_GAP } else { COLUMN_GAP };
            lefts.push(x);
            widths.push(column_width(column, are_blank[n], line_width));
            x += widths[n];
        }
        let title_end = MARGIN + width(title) as f32 * CHARACTER * 1.45;
        let width = (x.max(title_end) + MARGIN).max(900.0);

        let footer = LINE * notes as f32 + MARGIN - ROW_GAP;
        let page = width * PAGE_HEIGHT / PAGE_WIDTH - TOP - footer;
        let rows_of = |columns: &[Column], are_blank: &[bool]| {
            let mut rows = row_heights(columns, line_width);
            if are_blank.contains(&true) {
                let least = HEAD + LINE * BLANK_LINES + ROW_GAP;
                rows.iter_mut().for_each(|row| *row = row.max(least));
                let spare = (page - rows.iter().sum::<f32>()).max(0.0) / rows.len() as f32;
                rows.iter_mut().for_each(|row| *row += spare);
            }
            rows
        };
        let mapper_rows = rows_of(&all[..shuffle], &are_blank[..shuffle]);
        let reducer_rows = rows_of(&all[shuffle..], &are_blank[shuffle..]);
        let total = |rows: &[f32]| rows.iter().sum::<f32>();
        let tallest = total(&mapper_rows).max(total(&reducer_rows));

        let mut columns = Vec::new();
        for (n, column) in all.iter().enumerate() {
            let rows = if n < shuffle { &mapper_rows } else { &reducer_rows };
            let mut row_top = TOP + (tallest - total(rows)) / 2.0;
            let mut frames = Vec::new();
            for (node, row_height) in column.nodes.iter().zip(rows) {
                let room = row_height - ROW_GAP;
                let height = if are_blank[n] { room } else { node_height(node, line_width) };
                let y = row_top + (room - height) / 2.0;
                frames.push(Frame { x: lefts[n], y, width: widths[n], height });
                row_top += row_height;
            }
            columns.push(frames);
        }
        let notes = TOP + tallest + 10.0;
        Self { columns, line_width, notes, width, height: TOP + tallest + footer }
    }
}

fn node_height(node: &Node, line_width: usize) -> f32 {
    let items: usize = node.items.iter().map(|item| lines(&item.text, line_width).len()).sum();
    HEAD + 10.0 + LINE * (items + usize::from(node.more > 0)).max(1) as f32
}

/// For each task on one side of the shuffle, its tallest box and the gap under it.
fn row_heights(columns: &[Column], line_width: usize) -> Vec<f32> {
    let tasks = columns.first().map_or(0, |column| column.nodes.len());
    let height = |task: usize| {
        let boxes = columns.iter().map(|column| node_height(&column.nodes[task], line_width));
        boxes.fold(0.0, f32::max) + ROW_GAP
    };
    (0..tasks).map(height).collect()
}

fn column_width(column: &Column, is_blank: bool, line_width: usize) -> f32 {
    let mut characters = if is_blank { BLANK_COLUMNS } else { column.name.len() + 2 };
    for node in &column.nodes {
        characters = characters.max(width(&node.title)).max(width(&more(node)));
        for item in &node.items {
            for (n, line) in lines(&item.text, line_width).iter().enumerate() {
                characters = characters.max(width(line) + if n > 0 { INDENT } else { 0 });
            }
        }
    }
    characters as f32 * CHARACTER + 2.0 * PADDING
}
