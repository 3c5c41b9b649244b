//! Where the diagram's boxes go. The font is monospaced, so text is measured in terminal columns.

use crate::text::{clip, thousands, width};
use crate::trace::{Node, Overview};

pub const MARGIN: f32 = 24.0;
pub const TOP: f32 = 88.0;
pub const HEAD: f32 = 24.0;
pub const LINE: f32 = 20.0;
pub const PADDING: f32 = 10.0;
const CHARACTER: f32 = 8.5;
const MOST_COLUMNS: usize = 62;

pub struct Frame {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

pub struct Layout {
    pub columns: Vec<Vec<Frame>>,
    /// The baseline of the first note.
    pub notes: f32,
    pub width: f32,
    pub height: f32,
}

/// SVG would collapse plain spaces, and two keys may differ in nothing else.
pub fn label(text: &str) -> String {
    clip(text, MOST_COLUMNS).replace(' ', "\u{a0}")
}

pub fn more(node: &Node) -> String {
    format!("… {} more", thousands(node.more))
}

impl Frame {
    /// The height at which arrow `n` of `all` meets this box.
    pub fn port(&self, n: usize, all: usize) -> f32 {
        let spacing = (self.height / all as f32).min(22.0);
        self.y + self.height / 2.0 + spacing * (n as f32 - (all - 1) as f32 / 2.0)
    }
}

impl Layout {
    /// The boxes of one task stand in a row, and each side of the shuffle is centred.
    pub fn new(overview: &Overview) -> Self {
        let height = |node: &Node| {
            HEAD + 10.0 + LINE * (node.items.len() + usize::from(node.more > 0)).max(1) as f32
        };
        let shuffle = overview.shuffle_column().unwrap_or(overview.columns.len());
        let bands = <[_; 2]>::from(overview.columns.split_at(shuffle)).map(|side| {
            let tasks = side.first().map_or(0, |(_, nodes)| nodes.len());
            (0..tasks)
                .map(|task| {
                    side.iter().map(|(_, nodes)| height(&nodes[task])).fold(0.0, f32::max) + 20.0
                })
                .collect::<Vec<f32>>()
        });
        let totals = bands.each_ref().map(|bands| bands.iter().sum::<f32>());
        let tallest = totals[0].max(totals[1]);

        let mut x = MARGIN - 44.0;
        let mut columns = Vec::new();
        for (column, (name, nodes)) in overview.columns.iter().enumerate() {
            let texts = nodes.iter().flat_map(|node| {
                node.items
                    .iter()
                    .map(|item| label(&item.text))
                    .chain([label(&node.title), more(node)])
            });
            let is_blank =
                nodes.iter().flat_map(|node| &node.items).all(|item| item.text.is_empty());
            let characters = texts
                .map(|text| width(&text))
                .max()
                .unwrap_or(0)
                .max(name.len() + 1)
                .max(if is_blank { 28 } else { 0 });
            let side = usize::from(column >= shuffle);
            let width = characters as f32 * CHARACTER + 2.0 * PADDING;
            x += if column == shuffle { 170.0 } else { 44.0 };
            let mut y = TOP + (tallest - totals[side]) / 2.0;
            let frame = |(node, band): (&Node, &f32)| {
                y += band;
                Frame {
                    x,
                    y: y - band + (band - 20.0 - height(node)) / 2.0,
                    width,
                    height: height(node),
                }
            };
            columns.push(nodes.iter().zip(&bands[side]).map(frame).collect());
            x += width;
        }
        let notes = TOP + tallest + 10.0;
        Self {
            columns,
            notes,
            width: (x + MARGIN).max(900.0),
            height: notes + LINE * overview.notes.len() as f32,
        }
    }
}
