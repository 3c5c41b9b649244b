//! The simulated timeline as one self-contained SVG, as wide as a slide.

pub mod chart;

use svg::Document;
use svg::node::element::{Group, Line, Path, Rectangle, Text, Title};

use super::{FONTS, GREY, INK, text};
use crate::cluster::{Attempt, Outcome, TaskName, Time};
use crate::text::{printable, thousands, width};
use chart::{Activity, Chart, WorkerRow};

const WIDTH: f32 = 1280.0;
const MARGIN: f32 = 40.0;
/// Where time starts and ends.
const LEFT: f32 = 230.0;
const RIGHT: f32 = WIDTH - 60.0;
const TOP: f32 = 150.0;
/// The rows share this height, unless they would be taller than `TALLEST_ROW`.
const PLOT_HEIGHT: f32 = 496.0;
const TALLEST_ROW: f32 = 84.0;
const ACTIVITY_HEIGHT: f32 = 210.0;
const ACTIVITY_COLUMNS: usize = 495;
/// The width of a character, as a part of the font's size.
const CHARACTER: f32 = 0.61;

const MAP: &str = "#0072b2";
const FETCH: &str = "#b5e3d3";
const REDUCE: &str = "#00805e";
const WASTED: &str = "#f7c6bd";
const OUTRUN: &str = "#c9cfd6";
const DEAD: &str = "#eceef1";
const FAULT: &str = "#b3261e";
const SECOND_ATTEMPT: &str = "#f5a800";

const LEGEND: [(&str, &str); 7] = [
    (MAP, "map"),
    (FETCH, "fetch"),
    (REDUCE, "reduce"),
    (SECOND_ATTEMPT, "backup or rerun"),
    (WASTED, "killed or lost"),
    (OUTRUN, "outrun"),
    (DEAD, "dead worker"),
];

pub fn draw(chart: &Chart, title: &str) -> String {
    let title = printable(title);
    let rows_top = if chart.is_summary() { TOP + ACTIVITY_HEIGHT + 46.0 } else { TOP };
    let row_height = ((TOP + PLOT_HEIGHT - rows_top) / chart.rows.len() as f32).min(TALLEST_ROW);
    let bottom = rows_top + row_height * chart.rows.len() as f32;
    let height = bottom + 74.0;
    let title_size = ((WIDTH - 2.0 * MARGIN) / (width(&title) as f32 * CHARACTER)).min(26.0);
    let subtitle =
        format!("{} · {} Task sizes are real; time is simulated.", chart.cluster(), chart.result());
    let subtitle_size = ((WIDTH - 2.0 * MARGIN) / (width(&subtitle) as f32 * CHARACTER)).min(18.0);
    let mut document = Document::new()
        .set("viewBox", (0.0, 0.0, WIDTH, height))
        .set("width", WIDTH)
        .set("height", height)
        .set("font-family", FONTS)
        .set("font-size", 16)
        .set("fill", INK)
        .add(Title::new(&title))
        .add(rectangle(0.0, WIDTH, 0.0, height, "white"))
        .add(text(&title, MARGIN, 52.0).set("font-size", title_size).set("font-weight", "bold"))
        .add(text(&subtitle, MARGIN, 84.0).set("font-size", subtitle_size))
        .add(axis(chart, bottom));
    if chart.is_summary() {
        let heading = text(&chart.rows_heading(), LEFT, rows_top - 10.0).set("fill", GREY);
        document = document.add(activity(chart)).add(heading);
    }
    for (n, row) in chart.rows.iter().enumerate() {
        let lane = Lane { top: rows_top + row_height * (n as f32 + 0.1), height: row_height * 0.8 };
        document = document.add(worker_row(chart, row, lane));
    }
    let colour = if chart.timeline.has_failed { FAULT } else { INK };
    document.add(vertical(RIGHT, TOP, bottom, colour, 2.0)).add(legend(bottom + 44.0)).to_string()
        + "\n"
}

/// The part of the picture's height that one worker's bars take.
#[derive(Clone, Copy)]
struct Lane {
    top: f32,
    height: f32,
}

impl Lane {
    fn middle(self) -> f32 {
        self.top + self.height / 2.0
    }

    fn has_two_lines(self) -> bool {
        self.height >= 44.0
    }
}

fn x_of(chart: &Chart, time: Time) -> f32 {
    LEFT + (RIGHT - LEFT) * (time.min(chart.span) as f32 / chart.span as f32)
}

fn rectangle(left: f32, right: f32, top: f32, height: f32, fill: &str) -> Rectangle {
    Rectangle::new()
        .set("x", left)
        .set("y", top)
        .set("width", right - left)
        .set("height", height)
        .set("fill", fill)
}

fn vertical(x: f32, top: f32, bottom: f32, colour: &str, thickness: f32) -> Line {
    let line = Line::new().set("x1", x).set("x2", x).set("y1", top).set("y2", bottom);
    line.set("stroke", colour).set("stroke-width", thickness)
}

fn axis(chart: &Chart, bottom: f32) -> Group {
    let y = TOP - 14.0;
    let mut group = Group::new().set("fill", GREY).add(text("simulated time", MARGIN, y));
    let label_width = (thousands(chart.span).len() as f32 + 4.0) * 16.0 * CHARACTER;
    for time in chart.ticks(((RIGHT - LEFT) / label_width) as u64) {
        let x = x_of(chart, time);
        group = group
            .add(vertical(x, TOP - 6.0, bottom, "#e1e4e8", 1.0))
            .add(text(&thousands(time), x, y).set("text-anchor", "middle"));
    }
    group
}

/// How many workers map, fetch, reduce or are dead, stacked, over time.
fn activity(chart: &Chart) -> Group {
    let workers = chart.timeline.workers.len();
    let columns = chart.activity(ACTIVITY_COLUMNS);
    let base = TOP + ACTIVITY_HEIGHT;
    let height_of = |count: usize| ACTIVITY_HEIGHT * count as f32 / workers as f32;
    // The area between the level `edge` and the steps that `level` gives.
    let area = |fill: &str, edge: usize, level: &dyn Fn(&Activity) -> usize| {
        let mut outline = format!("M{LEFT} {}", base - height_of(edge));
        for column in &columns {
            let step = (RIGHT - LEFT) / ACTIVITY_COLUMNS as f32;
            outline += &format!("V{:.1}h{step}", base - height_of(level(column)));
        }
        Path::new().set("d", format!("{outline}V{}z", base - height_of(edge))).set("fill", fill)
    };
    let scale = |count: usize| {
        let label = text(&thousands(count), LEFT - 10.0, base - height_of(count) + 10.0);
        label.set("text-anchor", "end").set("fill", GREY)
    };
    Group::new()
        .add(area(DEAD, workers, &|now| workers - now.dead))
        .add(area(FETCH, 0, &|now| now.mapping + now.reducing + now.fetching))
        .add(area(REDUCE, 0, &|now| now.mapping + now.reducing))
        .add(area(MAP, 0, &|now| now.mapping))
        .add(text("busy workers", MARGIN, TOP + ACTIVITY_HEIGHT / 2.0).set("font-weight", "bold"))
        .add(scale(workers))
        .add(scale(0))
}

fn worker_row(chart: &Chart, row: &WorkerRow, lane: Lane) -> Group {
    let name = chart.worker_name(row.worker);
    let mut group = Group::new();
    if lane.has_two_lines() {
        let holds = format!("holds {}", chart.holds(row.worker));
        group = group
            .add(bold(&name, MARGIN, lane.middle() - 2.0).set("font-size", 20))
            .add(text(&holds, MARGIN, lane.middle() + 18.0).set("font-size", 14).set("fill", GREY));
    } else {
        group = group.add(bold(&name, MARGIN, lane.middle() + 6.0));
    }
    for attempt in &row.attempts {
        group = group.add(bar(chart, attempt, lane));
    }
    if let Some(died) = chart.death(row.worker) {
        group = group.add(death(chart, row.worker, died, lane));
    }
    group
}

fn bold(content: &str, x: f32, y: f32) -> Text {
    text(content, x, y).set("font-weight", "bold")
}

fn death(chart: &Chart, worker: usize, died: Time, lane: Lane) -> Group {
    let x = x_of(chart, died);
    let mut group = Group::new()
        .add(rectangle(x, RIGHT, lane.top, lane.height, DEAD))
        .add(vertical(x, lane.top, lane.top + lane.height, FAULT, 4.0));
    let mut labels = vec![format!("died at {}", thousands(died)), "died".into()];
    if let Some(noticed) = chart.timeline.workers[worker].noticed {
        labels.insert(0, format!("{}, noticed at {}", labels[0], thousands(noticed)));
    }
    if let Some(label) = labels.iter().find(|label| fits(label, 16.0, RIGHT - x - 10.0)) {
        group = group.add(text(label, x + 10.0, lane.middle() + 6.0).set("fill", FAULT));
    }
    group
}

fn fits(label: &str, font_size: f32, room: f32) -> bool {
    width(label) as f32 * font_size * CHARACTER <= room
}

fn bar(chart: &Chart, attempt: &Attempt, lane: Lane) -> Group {
    let left = x_of(chart, attempt.start);
    let end = x_of(chart, attempt.end);
    // A gap parts two bars, unless they are too thin to spare it.
    let right = if end - left > 6.0 { end - 2.0 } else { end };
    let fill = match (attempt.outcome, attempt.task) {
        (Outcome::Done, TaskName::Map(_)) => MAP,
        (Outcome::Done, TaskName::Reduce(_)) => REDUCE,
        (Outcome::Killed | Outcome::Lost, _) => WASTED,
        (Outcome::Outrun, _) => OUTRUN,
    };
    let mut group = Group::new().add(rectangle(left, right, lane.top, lane.height, fill));
    let mut label = Label { left, right, colour: INK };
    if attempt.outcome == Outcome::Done {
        let fetched = x_of(chart, chart::fetch_end(attempt)).min(right);
        if fetched > left {
            group = group.add(rectangle(left, fetched, lane.top, lane.height, FETCH));
        }
        // The name stands in the wider of the two parts.
        if right - fetched >= fetched - left {
            label = Label { left: fetched, right, colour: "white" };
        } else {
            label.right = fetched;
        }
    }
    if attempt.backup || attempt.is_rerun {
        let stripe = (lane.height / 8.0).max(4.0);
        let top = lane.top + lane.height - stripe;
        group = group.add(rectangle(left, right, top, stripe, SECOND_ATTEMPT));
    }
    label.write(group, attempt, lane)
}

/// The room for an attempt's name and remarks.
struct Label {
    left: f32,
    right: f32,
    colour: &'static str,
}

impl Label {
    /// Adds as much as fits.
    fn write(&self, group: Group, attempt: &Attempt, lane: Lane) -> Group {
        let room = self.right - self.left - 4.0;
        let name = attempt.task.to_string();
        if !fits(&name, 16.0, room) {
            return group;
        }
        let x = self.left.midpoint(self.right);
        let centred = |line: Text| line.set("text-anchor", "middle").set("fill", self.colour);
        let remarks = chart::remarks(attempt);
        let mut wordings = (1..=remarks.len()).rev().map(|n| remarks[..n].join(", "));
        if lane.has_two_lines()
            && let Some(remark) = wordings.clone().find(|remark| fits(remark, 14.0, room))
        {
            return group
                .add(centred(bold(&name, x, lane.middle() - 4.0)))
                .add(centred(text(&remark, x, lane.middle() + 14.0).set("font-size", 14)));
        }
        let with_name = |remark: &String| format!("{name} {remark}");
        let remark = wordings.find(|remark| fits(&with_name(remark), 16.0, room));
        let line = remark.as_ref().map_or(name.clone(), with_name);
        group.add(centred(bold(&line, x, lane.middle() + 5.0)))
    }
}

fn legend(y: f32) -> Group {
    let mut group = Group::new();
    let mut x = MARGIN;
    for (colour, meaning) in LEGEND {
        group = group.add(rectangle(x, x + 22.0, y - 15.0, 18.0, colour)).add(text(
            meaning,
            x + 30.0,
            y,
        ));
        x += 62.0 + meaning.len() as f32 * 16.0 * CHARACTER;
    }
    group
}
