//! What a comma inside a number means: `2,5` has decimals and `1,234.5` has thousands.

use super::Separator;
use crate::input::Numeral;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Commas {
    /// Nothing in the first rows tells, as with `1,234` alone.
    Unknown,
    Decimals,
    /// The user said so, which leaves no doubt about `1.234`.
    StatedDecimals,
    Thousands,
}

impl Commas {
    /// From the mark given to `--decimal`.
    pub fn stated(mark: &str) -> Self {
        if mark == "," { Self::StatedDecimals } else { Self::Thousands }
    }

    pub fn of<'a>(separator: Separator, cells: impl Iterator<Item = &'a str>) -> Self {
        let mut with_comma = Vec::new();
        let mut all = 0;
        for cell in cells {
            all += 1;
            if cell.contains(',') {
                with_comma.push(cell);
            }
        }
        // In a lone column of whole numbers, `3,5` may as well be two numbers.
        let trusted = separator.is_mark() || with_comma.len() * 2 > all;
        let only = |this: Self, other: Self| {
            with_comma.iter().any(|cell| this.plain(cell).is_some() && other.plain(cell).is_none())
        };
        match (only(Self::Decimals, Self::Thousands), only(Self::Thousands, Self::Decimals)) {
            (true, false) if trusted => Self::Decimals,
            (false, true) => Self::Thousands,
            _ => Self::Unknown,
        }
    }

    /// Where a column's own cells do not tell, `2,50` elsewhere in the table puts its `1.200` in doubt.
    pub fn or_as_in<'a>(
        self,
        mut column: impl Iterator<Item = &'a str>,
        mut table: impl Iterator<Item = &'a str>,
    ) -> Self {
        let has_decimal_comma = |cell: &str| {
            let is_number = Self::Decimals
                .plain(cell)
                .is_some_and(|plain| Numeral::parse(plain.as_bytes()).is_some());
            cell.contains(',') && is_number && Self::Thousands.plain(cell).is_none()
        };
        let could_be_grouped = |cell: &str| cell.split('.').skip(1).all(|group| group.len() == 3);
        if self == Self::Unknown && column.all(could_be_grouped) && table.any(has_decimal_comma) {
            Self::Decimals
        } else {
            self
        }
    }

    /// The number with a decimal point and no grouping, if it follows this convention.
    pub fn plain(self, cell: &str) -> Option<String> {
        let (point, grouping) = match self {
            Self::Unknown => return None,
            Self::Decimals | Self::StatedDecimals => (',', '.'),
            Self::Thousands => ('.', ','),
        };
        let (whole, fraction) = cell.split_once(point).unwrap_or((cell, ""));
        let grouped = whole.split(grouping).skip(1).all(|group| group.len() == 3);
        // Beside decimal commas, 1.234 alone could still be either.
        let lone_point =
            self == Self::Decimals && fraction.is_empty() && whole.matches('.').count() == 1;
        (grouped && !lone_point && !fraction.contains([point, grouping]))
            .then(|| cell.replace(grouping, "").replace(point, "."))
    }
}
