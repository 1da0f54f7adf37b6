//! The silence between lines, beside the same talk with no thinking ahead.

use std::time::Duration;

use plotters::prelude::*;

use crate::{
    figures::{Samples, at_least, at_most, note},
    rig::{ENDLESS, Habits, Robot, Venue},
    venues::{federate, two_sites},
};

/// Such a ghost gets its turn only once the last line is over.
const THINKING_IN_SILENCE: Habits = Habits { speaks_as_it_answers: true, ..Habits::SPEAKING_PACE };
const LINES: usize = 31;
const TARGET_MS: f64 = 250.0;
const PLOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/gaps.svg");

pub(crate) async fn run() {
    let (local, local_baseline, across, across_baseline) = tokio::join!(
        one_venue(Habits::SPEAKING_PACE),
        one_venue(THINKING_IN_SILENCE),
        two_venues(Habits::SPEAKING_PACE),
        two_venues(THINKING_IN_SILENCE)
    );
    let places = [("in one venue", local, local_baseline), ("across two homeservers", across, across_baseline)];
    for (place, gaps, baseline) in &places {
        note(&format!("{place}, median of {}", gaps.0.len()), gaps.median(), " ms");
        at_most(&format!("{place}, p95"), gaps.percentile(95), TARGET_MS, " ms");
        note(&format!("{place}, median with no thinking ahead"), baseline.median(), " ms");
        at_least(&format!("{place}, shorter by"), baseline.median() / gaps.median(), 6.0, "×");
    }
    plot(&places);
    println!("  the plot is {PLOT}");
}

async fn one_venue(habits: Habits) -> Samples {
    let venue = Venue::hosting(ENDLESS).await;
    once_spoken(&["a", "b", "c", "d"].map(|id| Robot::start(&venue.url(), id, habits))).await
}

/// With one robot at each venue, every turn crosses the federation.
async fn two_venues(habits: Habits) -> Samples {
    let mut sites = two_sites().await;
    federate(&mut sites).await;
    let robots = [0, 1].map(|at| [Robot::start(&sites[at].venue.url(), ["a", "b"][at], habits)]);
    let (here, there) = tokio::join!(once_spoken(&robots[0]), once_spoken(&robots[1]));
    Samples([here.0, there.0].concat())
}

async fn once_spoken(robots: &[Robot]) -> Samples {
    for _ in 0..LINES * 10 {
        let gaps = between_lines(robots);
        if gaps.len() + 1 >= LINES {
            return Samples(gaps);
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    panic!("the talk has stalled");
}

/// From the end of each line to the start of the next, as the shells of one conversation at one venue saw them.
pub(crate) fn between_lines(robots: &[Robot]) -> Vec<Duration> {
    let mut starts: Vec<_> = robots.iter().flat_map(|robot| robot.timed_frames("play")).map(|(at, _)| at).collect();
    starts.sort();
    // A line that was cut short has no known end.
    let line = Duration::from_millis(Habits::SPEAKING_PACE.speaks_ms);
    starts.windows(2).filter_map(|pair| (pair[1] - pair[0]).checked_sub(line)).collect()
}

fn plot(places: &[(&str, Samples, Samples); 2]) {
    let blue = RGBColor(0, 114, 178);
    let orange = RGBColor(213, 94, 0);
    let area = SVGBackend::new(PLOT, (720, 360)).into_drawing_area();
    area.fill(&WHITE).unwrap();
    let longest = places.iter().map(|(_, a, b)| a.percentile(100).max(b.percentile(100))).fold(0.0, f64::max);
    for ((place, gaps, baseline), panel) in places.iter().zip(area.split_evenly((1, 2))) {
        let mut chart = ChartBuilder::on(&panel);
        chart.caption(format!("Silence {place}"), ("sans-serif", 20)).margin(12);
        chart.x_label_area_size(44).y_label_area_size(60);
        let count = gaps.0.len().max(baseline.0.len());
        let mut chart = chart.build_cartesian_2d(0..count + 1, 0.0..longest * 1.1).unwrap();
        let mut mesh = chart.configure_mesh();
        mesh.light_line_style(TRANSPARENT).disable_x_mesh().x_labels(7).y_labels(6).label_style(("sans-serif", 15));
        mesh.x_desc("gap").y_desc("ms").y_label_formatter(&|ms| format!("{ms:.0}")).draw().unwrap();
        for (samples, label, colour) in [(baseline, "no thinking ahead", orange), (gaps, "thinking ahead", blue)] {
            let dot = move |at| Circle::new(at, 2, colour.filled());
            let points = samples.0.iter().zip(1..).map(|(gap, number)| (number, gap.as_secs_f64() * 1000.0));
            let series = chart.draw_series(points.map(|at| Circle::new(at, 2, colour.filled()))).unwrap();
            series.label(label).legend(move |(x, y)| dot((x + 10, y)));
        }
        let target = PathElement::new([(0, TARGET_MS), (count + 1, TARGET_MS)], BLACK);
        let line = |(x, y)| PathElement::new([(x, y), (x + 20, y)], BLACK);
        chart.draw_series([target]).unwrap().label("target for p95").legend(line);
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::MiddleMiddle).label_font(("sans-serif", 15)).background_style(WHITE);
        legend.draw().unwrap();
    }
    area.present().unwrap();
}
