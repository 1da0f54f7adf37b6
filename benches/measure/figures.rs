//! Samples, what a process costs, and how a figure is printed.

use std::time::Duration;

use crate::rig::Process;

/// Linux counts a process's time in these, whatever its own tick.
const TICK: Duration = Duration::from_millis(10);

#[derive(Default)]
pub(crate) struct Samples(pub(crate) Vec<Duration>);

impl Samples {
    /// By nearest rank, in milliseconds.
    pub(crate) fn percentile(&self, percent: usize) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort();
        sorted[(sorted.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1000.0
    }

    pub(crate) fn median(&self) -> f64 {
        self.percentile(50)
    }
}

pub(crate) fn note(what: &str, figure: f64, unit: &str) {
    println!("  {what}: {figure:.2}{unit}");
}

pub(crate) fn at_most(what: &str, figure: f64, target: f64, unit: &str) {
    println!("  {what}: {figure:.2}{unit} (target at most {target}{unit}: {})", verdict(figure <= target));
}

pub(crate) fn at_least(what: &str, figure: f64, target: f64, unit: &str) {
    println!("  {what}: {figure:.2}{unit} (target at least {target}{unit}: {})", verdict(figure >= target));
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

/// A field of `/proc/PID/status`, such as `VmRSS`.
pub(crate) fn megabytes(process: &Process, field: &str) -> f64 {
    let status = of_process(process, "status");
    let line = status.lines().find(|line| line.starts_with(field)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6
}

/// In user space and in the kernel, of all its threads.
pub(crate) fn processor_time(process: &Process) -> Duration {
    let stat = of_process(process, "stat");
    let fields = stat.rsplit_once(')').unwrap().1.split_whitespace();
    fields.skip(11).take(2).map(|ticks| TICK * ticks.parse::<u32>().unwrap()).sum()
}

/// For how long a virtual machine's host has kept one of its cores waiting, on average.
pub(crate) fn stolen_time() -> Duration {
    let stat = std::fs::read_to_string("/proc/stat").expect("the benchmarks need Linux");
    let cores = stat.lines().skip(1).take_while(|line| line.starts_with("cpu")).count();
    TICK * stat.split_whitespace().nth(8).unwrap().parse::<u32>().unwrap() / cores as u32
}

fn of_process(process: &Process, file: &str) -> String {
    std::fs::read_to_string(format!("/proc/{}/{file}", process.id())).expect("the benchmarks need Linux")
}
