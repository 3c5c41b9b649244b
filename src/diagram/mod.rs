//! The overview as one self-contained SVG, for slides and handouts.

mod layout;

use svg::Document;
use svg::node::element::{Group, Path, Rectangle, Text, Title};

use crate::text::printable;
use crate::trace::{Focus, Node, Overview, Trace};
use layout::{Frame, HEAD, LINE, Layout, MARGIN, PADDING, label};

const MOST_TASKS: usize = 6;
const MOST_LINES: usize = 16;
/// Dark enough for text on white, and far apart for colour-blind readers.
const REDUCERS: [&str; 6] = ["#0072b2", "#c44e00", "#00805e", "#a8488a", "#5b4bb7", "#8a6d00"];
const INK: &str = "#1f2933";
const GREY: &str = "#66727f";
const HIGHLIGHT: &str = "#ffe98a";

/// With `blank`, what the reducers make is left for the reader to fill in.
pub fn draw(trace: &Trace, focus: Option<&Focus>, blank: bool) -> String {
    let mut overview = trace.overview(MOST_TASKS, MOST_LINES, None, focus);
    if blank {
        overview
            .columns
            .iter_mut()
            .filter(|(name, _)| ["Groups", "Output"].contains(name))
            .for_each(|(_, nodes)| erase(nodes));
    }
    let layout = Layout::new(&overview);
    let title = printable(&trace.title());
    let mut document = Document::new()
        .set("viewBox", (0.0, 0.0, layout.width, layout.height))
        .set("width", layout.width)
        .set("height", layout.height)
        .set(
            "font-family",
            "'DejaVu Sans Mono', Menlo, Consolas, 'Noto Sans Mono CJK SC', monospace",
        )
        .set("font-size", 14)
        .set("fill", INK)
        .add(Title::new(&title))
        .add(
            Rectangle::new()
                .set("width", layout.width)
                .set("height", layout.height)
                .set("fill", "white"),
        )
        .add(text(&title, MARGIN, 36.0).set("font-size", 20).set("font-weight", "bold"))
        .add(arrows(&overview, &layout, focus.is_some()));
    for ((name, nodes), frames) in overview.columns.iter().zip(&layout.columns) {
        let heading = frames.first().map(|frame| {
            text(name, frame.x, layout::TOP - 14.0).set("font-size", 16).set("font-weight", "bold")
        });
        let boxes = nodes.iter().zip(frames).map(|(node, frame)| draw_node(node, frame));
        document = boxes.fold(heading.into_iter().fold(document, Document::add), Document::add);
    }
    let notes = (0..)
        .zip(&overview.notes)
        .map(|(n, note)| text(note, MARGIN, layout.notes + LINE * n as f32).set("fill", GREY));
    notes.fold(document, Document::add).to_string() + "\n"
}

/// Every box gets the same empty lines, so that their number gives nothing away.
fn erase(nodes: &mut [Node]) {
    let lines = nodes.iter().map(|node| node.items.len()).max().unwrap_or(0).max(3);
    for node in nodes {
        node.items = std::iter::repeat_with(Default::default).take(lines).collect();
        node.more = 0;
    }
}

fn colour(reducer: Option<usize>) -> &'static str {
    reducer.map_or(GREY, |reducer| REDUCERS[reducer % REDUCERS.len()])
}

fn text(content: &str, x: f32, y: f32) -> Text {
    Text::new(content).set("x", x).set("y", y)
}

fn draw_node(node: &Node, frame: &Frame) -> Group {
    let colour = colour(node.reducer);
    let area = |y: f32, height: f32| {
        Rectangle::new()
            .set("x", frame.x)
            .set("y", y)
            .set("width", frame.width)
            .set("height", height)
    };
    let mut group = Group::new()
        .add(area(frame.y, frame.height).set("rx", 6).set("fill", "white"))
        .add(area(frame.y, HEAD).set("rx", 6).set("fill", colour))
        .add(
            text(&label(&node.title), frame.x + PADDING, frame.y + 17.0)
                .set("fill", "white")
                .set("font-weight", "bold"),
        );
    let top = |n: usize| frame.y + HEAD + 4.0 + LINE * n as f32;
    for (n, item) in node.items.iter().enumerate() {
        let mut line = text(&label(&item.text), frame.x + PADDING, top(n) + 15.0);
        if item.marked {
            group = group.add(area(top(n), LINE).set("fill", HIGHLIGHT));
            line = line.set("font-weight", "bold");
        }
        group = group
            .add(line.set("fill", item.reducer.map_or(INK, |reducer| self::colour(Some(reducer)))));
    }
    if node.more > 0 {
        group = group.add(
            text(&layout::more(node), frame.x + PADDING, top(node.items.len()) + 15.0)
                .set("fill", GREY),
        );
    }
    group.add(
        area(frame.y, frame.height)
            .set("rx", 6)
            .set("fill", "none")
            .set("stroke", colour)
            .set("stroke-width", 1.5),
    )
}

/// Straight arrows within a task, and one curve from each mapper to each reducer that it sends to.
fn arrows(overview: &Overview, layout: &Layout, following: bool) -> Group {
    let mut group = Group::new();
    for (column, frames) in layout.columns.windows(2).enumerate() {
        let sources = &overview.columns[column].1;
        let targets = &overview.columns[column + 1].1;
        let crosses = overview.shuffle_column() == Some(column + 1);
        for (from, to) in
            (0..sources.len()).flat_map(|from| (0..targets.len()).map(move |to| (from, to)))
        {
            let pairs = if crosses { overview.traffic[from][to] } else { u64::from(from == to) };
            if pairs == 0 {
                continue;
            }
            let reducer = targets[to].reducer;
            let carries = sources[from]
                .items
                .iter()
                .any(|item| item.marked && (!crosses || item.reducer == reducer));
            let strength = if following && !carries { 0.45 } else { 1.0 };
            let port = |frame: &Frame, n: usize, of: usize| {
                if crosses { frame.port(n, of) } else { frame.port(0, 1) }
            };
            let start = (
                frames[0][from].x + frames[0][from].width,
                port(&frames[0][from], to, targets.len()),
            );
            let end = (frames[1][to].x, port(&frames[1][to], from, sources.len()));
            let mut drawn =
                arrow(start, end, colour(reducer), if following && carries { 3.0 } else { 1.6 });
            if crosses {
                drawn = drawn.add(
                    text(&crate::text::thousands(pairs), start.0 + 5.0, start.1 - 4.0)
                        .set("font-size", 11),
                );
            }
            group = group.add(drawn.set("opacity", strength));
        }
    }
    group
}

fn arrow((x1, y1): (f32, f32), (x2, y2): (f32, f32), colour: &str, thickness: f32) -> Group {
    let middle = x1.midpoint(x2);
    let neck = x2 - 9.0;
    let shaft = Path::new()
        .set("d", format!("M{x1} {y1}C{middle} {y1} {middle} {y2} {neck} {y2}"))
        .set("fill", "none");
    let head = Path::new().set("d", format!("M{x2} {y2}l-10 -5v10z"));
    Group::new()
        .set("fill", colour)
        .add(shaft.set("stroke", colour).set("stroke-width", thickness))
        .add(head)
}
