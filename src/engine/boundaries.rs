//! Ways to choose the R - 1 boundaries of a range partitioner.

use anyhow::{Context, Result, bail};

use super::{Key, KeyKind, Number};
use crate::text::quoted;

pub struct EqualRanges {
    pub boundaries: Vec<Vec<u8>>,
    pub width_formula: String,
}

/// The classic exercise's way: equal stretches of the number line, from zero to the largest key.
/// One outlier is enough to put nearly all keys in the first.
pub fn equal_ranges(
    keys: &KeyKind,
    smallest: &[u8],
    largest: &[u8],
    has_decimals: bool,
    reducers: usize,
) -> Result<EqualRanges> {
    let (Key::Number(smallest), Key::Number(largest)) =
        (keys.decode(smallest), keys.decode(largest))
    else {
        bail!(
            "the range partitioner needs numbers as keys. Use --partitioner sample, or --boundaries"
        );
    };
    let low: String;
    let width: String;
    let points: Vec<String>;
    if let (Some(smallest), Some(largest), false) =
        (smallest.whole(), largest.whole(), has_decimals)
    {
        let start = i128::from(smallest.min(0));
        let step = ((i128::from(largest) - start) / reducers as i128).max(1);
        points = (1..reducers).map(|i| (start + i as i128 * step).to_string()).collect();
        low = start.to_string();
        width = step.to_string();
    } else {
        let start = smallest.to_f64().min(0.0);
        let step = (largest.to_f64() - start) / reducers as f64;
        points = (1..reducers).map(|i| (start + i as f64 * step).to_string()).collect();
        low = start.to_string();
        width = step.to_string();
    }
    let span = match low.strip_prefix('-') {
        Some(below_zero) => format!("({largest} + {below_zero})"),
        None => largest.to_string(),
    };
    let numbers = points.iter().filter_map(|point| Number::parse(point));
    Ok(EqualRanges {
        boundaries: numbers.map(|number| keys.encode(&Key::Number(number))).collect(),
        width_formula: format!("width = {span} / {reducers} = {width}"),
    })
}

/// Hadoop's InputSampler: every (n / R)th key of a sorted sample, in its 32-bit arithmetic. Hadoop
/// fails when it picks one key twice; here the repeat is dropped.
pub fn quantiles(sample: &[Vec<u8>], reducers: usize) -> Vec<Vec<u8>> {
    let step = sample.len() as f32 / reducers as f32;
    let mut picked: Vec<usize> = Vec::new();
    for i in 1..reducers {
        let mut at = (step * i as f32).round() as usize;
        while picked.last().is_some_and(|&last| last >= at && sample.get(last) == sample.get(at)) {
            at += 1;
        }
        if at < sample.len() {
            picked.push(at);
        }
    }
    picked.sort_unstable();
    let mut boundaries: Vec<Vec<u8>> = picked.into_iter().map(|at| sample[at].clone()).collect();
    boundaries.dedup();
    boundaries
}

/// Boundaries as the user typed them. `example` is any key of the job, if it has one.
pub fn parse(keys: &KeyKind, texts: &[String], example: Option<&[u8]>) -> Result<Vec<Vec<u8>>> {
    let mut boundaries: Vec<Vec<u8>> = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        let boundary = keys.parse(text, example).with_context(|| {
            format!("the boundary {} is not a number, as this job's keys are", quoted(text))
        })?;
        if example.is_some() && boundaries.last().is_some_and(|earlier| *earlier >= boundary) {
            bail!(
                "boundaries must rise, but {} follows {}. Put them in order",
                quoted(text),
                quoted(&texts[index - 1])
            );
        }
        boundaries.push(boundary);
    }
    Ok(boundaries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_the_input_samplers() {
        let picked = |letters: &str, reducers| {
            let sample: Vec<Vec<u8>> = letters.bytes().map(|letter| vec![letter]).collect();
            String::from_utf8(quantiles(&sample, reducers).concat()).unwrap()
        };
        assert_eq!(picked("abcdefghij", 4), "dfi");
        assert_eq!(picked("abcdefghij", 3), "dh");
        assert_eq!(picked("aaaaaaabcd", 4), "ac");
        assert_eq!(picked("ab", 4), "b");
        assert_eq!(picked("", 3), "");
    }
}
