//! A column that can be read in two ways, as `01/02/2027` and `12,459` can. One cell settles it for all.

use super::layout::CellPlace;

#[derive(Default)]
pub struct Readings<T> {
    values: [Vec<T>; 2],
    /// For each way, the first cell that can be read only so.
    only: [Option<CsvCell>; 2],
    /// The first that can be read in both, with two results.
    differing: Option<CsvCell>,
}

#[derive(Clone)]
pub struct CsvCell {
    pub place: CellPlace,
    pub text: String,
}

pub enum AmbiguousNumbers {
    /// The second is written in the other way than the first.
    Mixed([CsvCell; 2]),
    Ambiguous(CsvCell),
}

impl AmbiguousNumbers {
    pub fn mixed(one: CsvCell, other: CsvCell) -> Self {
        Self::Mixed(if one.place.row < other.place.row { [one, other] } else { [other, one] })
    }
}

impl<T: Copy + PartialEq> Readings<T> {
    /// `missing` stands for a reading that it lacks.
    pub fn push(&mut self, readings: [Option<T>; 2], missing: T, place: CellPlace, text: &str) {
        for (values, reading) in self.values.iter_mut().zip(readings) {
            values.push(reading.unwrap_or(missing));
        }
        let telling = match readings {
            [Some(_), None] => &mut self.only[0],
            [None, Some(_)] => &mut self.only[1],
            [first, second] if first != second => &mut self.differing,
            _ => return,
        };
        telling.get_or_insert_with(|| CsvCell { place, text: text.to_owned() });
    }

    /// `usual` is asked where no cell tells.
    pub fn settle(mut self, usual: impl Fn(&str) -> Option<usize>) -> Result<Vec<T>, AmbiguousNumbers> {
        let way = match (self.only, self.differing) {
            ([Some(one), Some(other)], _) => Err(AmbiguousNumbers::mixed(one, other)),
            ([None, Some(_)], _) => Ok(1),
            ([Some(_), None], _) | (_, None) => Ok(0),
            (_, Some(cell)) => usual(&cell.text).ok_or(AmbiguousNumbers::Ambiguous(cell)),
        };
        Ok(std::mem::take(&mut self.values[way?]))
    }
}
