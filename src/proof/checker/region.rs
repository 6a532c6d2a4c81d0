//! The boxes on which goals are stated.

use std::fmt;

use super::term::Term;

/// A finite end of a range: a constant such as 1/2 or e.
#[derive(Clone, PartialEq)]
pub(crate) struct End {
    pub(crate) at: Term,
    pub(crate) is_open: bool,
}

/// The values of one variable. A missing end is infinite.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Range {
    pub(crate) lo: Option<End>,
    pub(crate) hi: Option<End>,
    /// Whether only its whole numbers count.
    pub(crate) is_whole: bool,
}

/// A box: one range for each variable of the lemma.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Region(pub(crate) Vec<Range>);

impl End {
    pub(crate) fn new(at: &Term, is_open: bool) -> Option<Self> {
        Some(Self { at: at.clone(), is_open })
    }
}

impl Range {
    pub(crate) fn point(at: &Term) -> Self {
        Self { lo: End::new(at, false), hi: End::new(at, false), is_whole: false }
    }

    pub(crate) fn as_point(&self) -> Option<&Term> {
        self.lo.as_ref().filter(|lo| !lo.is_open && self.lo == self.hi).map(|lo| &lo.at)
    }

    /// All real numbers between the ends, of which those are open that this says.
    pub(crate) fn with_ends(&self, [is_lo_open, is_hi_open]: [bool; 2]) -> Self {
        let set = |end: &Option<End>, is_open| End::new(&end.as_ref()?.at, is_open);
        Self { lo: set(&self.lo, is_lo_open), hi: set(&self.hi, is_hi_open), is_whole: false }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = |end: &Option<End>, infinite: &str, [closed, open]: [char; 2]| match end {
            Some(End { at, is_open }) => (at.to_string(), if *is_open { open } else { closed }),
            None => (infinite.to_owned(), open),
        };
        let (lo, left) = end(&self.lo, "-inf", ['[', '(']);
        let (hi, right) = end(&self.hi, "inf", [']', ')']);
        match self.as_point() {
            Some(at) => write!(out, "{{{at}}}"),
            None if self.is_whole && left == '[' && (right == ']' || self.hi.is_none()) => {
                write!(out, "{lo}..{hi}")
            }
            None => write!(out, "{left}{lo}, {hi}{right}"),
        }
    }
}

impl fmt::Display for Region {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.iter().map(Range::to_string).collect::<Vec<_>>().join(" × "))
    }
}
