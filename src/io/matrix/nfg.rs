//! Gambit's strategic form: a list of payoffs, or a list of outcomes and then one for each cell.
//!
//! In both, the first player's strategy changes fastest.

use std::fmt::Display;
use std::io::Read;

use winnow::ascii::take_escaped;
use winnow::combinator::{alt, delimited};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, take_till};

use super::GameFile;
use crate::io::{InputError, Source, quoted};
use crate::limits::games::{GAME_BYTES, GAME_CELLS};
use crate::num::Number;
use crate::setting::matrix::{GameError, Matrix};

pub(super) fn read(source: &Source) -> Result<GameFile, InputError> {
    let mut bytes = Vec::new();
    let read = source.reader().take(GAME_BYTES + 1).read_to_end(&mut bytes);
    read.map_err(|cause| source.error(format!("cannot be read: {cause}")))?;
    if bytes.len() as u64 > GAME_BYTES {
        return Err(source.error(format!("is past the limit of {} MiB", GAME_BYTES >> 20)));
    }
    let text = String::from_utf8_lossy(&bytes);
    Tokens { source, text: &text, rest: &text, start: 0 }.game()
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Open,
    Close,
    Text(&'a str),
    Word(&'a str),
    End,
}

fn is_filler(letter: char) -> bool {
    letter.is_whitespace() || letter == ','
}

fn token<'a>(input: &mut &'a str) -> Result<Token<'a>, EmptyError> {
    let text = take_escaped(take_till(1.., ['"', '\\']), '\\', any);
    alt((
        '{'.value(Token::Open),
        '}'.value(Token::Close),
        delimited('"', text, '"').map(Token::Text),
        take_till(1.., (is_filler, ['{', '}', '"'])).map(Token::Word),
    ))
    .parse_next(input)
}

#[derive(Clone)]
struct Tokens<'a> {
    source: &'a Source,
    text: &'a str,
    rest: &'a str,
    /// Where the last token began.
    start: usize,
}

/// The two players' payoffs.
type Pair = [Number; 2];

impl<'a> Tokens<'a> {
    fn game(&mut self) -> Result<GameFile, InputError> {
        for part in ["NFG", "the version", "R or D"] {
            self.word(part)?;
        }
        self.name()?;
        let players = self.list(Self::name)?.len();
        if players != 2 {
            return Err(
                self.error(format!("a zero-sum game has 2 players, and this has {players}"))
            );
        }
        let Ok([rows, columns]) = <[_; 2]>::try_from(self.strategies()?) else {
            return Err(self.error("there must be strategies for each of the 2 players"));
        };
        match rows.len() * columns.len() {
            0 => return Err(self.error("a player has no strategy")),
            1..=GAME_CELLS => {}
            _ => return Err(self.error(GameError::TooManyCells)),
        }
        if let Token::Text(_) = self.peek()? {
            self.next()?;
        }
        let cells = self.cells(rows.len() * columns.len())?;

        let sum = |[first, second]: &Pair| Number::from_dashu(first.to_dashu() + second.to_dashu());
        let constant = sum(&cells[0]);
        if let Some(at) = cells.iter().position(|pair| sum(pair) != constant) {
            let place = |at: usize| {
                format!(
                    "({}, {})",
                    quoted(&rows[at % rows.len()]),
                    quoted(&columns[at / rows.len()])
                )
            };
            return Err(self.source.error(format!(
                "is not a constant-sum game: the payoffs add up to {constant:.40} at {} and to {:.40} at {}",
                place(0),
                sum(&cells[at]),
                place(at),
            )));
        }
        let loss = |row: usize, column: usize| -&cells[column * rows.len() + row][0];
        let losses = Matrix::from_fn(rows.len(), columns.len(), loss);
        Ok(GameFile { losses, holds_payoffs: true, used: None, rows, columns, notes: Vec::new() })
    }

    /// Each player's strategies, which the file names or only counts.
    fn strategies(&mut self) -> Result<Vec<Vec<String>>, InputError> {
        let mut players = 0;
        self.list(|tokens| {
            players += 1;
            let names = match tokens.peek()? {
                _ if players > 2 => {
                    return Err(tokens.error("there are strategies for a third player"));
                }
                Token::Open => tokens.list(Self::name)?,
                _ => vec![""; tokens.whole("a number of strategies", GAME_CELLS)?],
            };
            let named = |(name, position): (&str, usize)| match name {
                "" => position.to_string(),
                _ => name.replace("\\\"", "\""),
            };
            Ok(names.into_iter().zip(1..).map(named).collect())
        })
    }

    fn cells(&mut self, count: usize) -> Result<Vec<Pair>, InputError> {
        let cells = if self.peek()? == Token::Open {
            let outcomes = self.list(Self::outcome)?;
            // Outcome 0 is the one in which nobody gets anything.
            let cell = |_| match self.whole("an outcome's number", outcomes.len())? {
                0 => Ok([Number::ZERO; 2]),
                position => Ok(outcomes[position - 1].clone()),
            };
            (0..count).map(cell).collect::<Result<_, _>>()?
        } else {
            (0..count).map(|_| self.pair()).collect::<Result<_, _>>()?
        };
        self.expect(Token::End, &format!("the end of the file after {count} cells"))?;
        Ok(cells)
    }

    fn outcome(&mut self) -> Result<Pair, InputError> {
        self.expect(Token::Open, "{ and an outcome")?;
        self.name()?;
        let pair = self.pair()?;
        self.expect(Token::Close, "} after two payoffs").map(|()| pair)
    }

    fn pair(&mut self) -> Result<Pair, InputError> {
        let mut payoff = || {
            let word = self.word("a payoff")?;
            word.parse().map_err(|cause| self.error(format!("{} {cause}", quoted(word))))
        };
        Ok([payoff()?, payoff()?])
    }

    fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, InputError>,
    ) -> Result<Vec<T>, InputError> {
        self.expect(Token::Open, "{")?;
        let mut items = Vec::new();
        while self.peek()? != Token::Close {
            if items.len() == GAME_CELLS {
                return Err(self.error(GameError::TooManyCells));
            }
            items.push(item(self)?);
        }
        self.next().map(|_| items)
    }

    fn whole(&mut self, wanted: &str, most: usize) -> Result<usize, InputError> {
        let word = self.word(wanted)?;
        let whole = word.parse().ok().filter(|whole| *whole <= most);
        whole.ok_or_else(|| self.unexpected(Token::Word(word), &format!("{wanted}, up to {most}")))
    }

    fn name(&mut self) -> Result<&'a str, InputError> {
        match self.next()? {
            Token::Text(name) => Ok(name),
            other => Err(self.unexpected(other, "a name in quotes")),
        }
    }

    fn word(&mut self, wanted: &str) -> Result<&'a str, InputError> {
        match self.next()? {
            Token::Word(word) => Ok(word),
            other => Err(self.unexpected(other, wanted)),
        }
    }

    fn expect(&mut self, token: Token<'_>, wanted: &str) -> Result<(), InputError> {
        let found = self.next()?;
        if found == token { Ok(()) } else { Err(self.unexpected(found, wanted)) }
    }

    fn peek(&self) -> Result<Token<'a>, InputError> {
        self.clone().next()
    }

    fn next(&mut self) -> Result<Token<'a>, InputError> {
        self.rest = self.rest.trim_start_matches(is_filler);
        if self.rest.is_empty() {
            return Ok(Token::End);
        }
        self.start = self.text.len() - self.rest.len();
        token(&mut self.rest).map_err(|_| self.error("a quote is never closed"))
    }

    fn unexpected(&self, found: Token<'_>, wanted: &str) -> InputError {
        let found = match found {
            Token::Open => "{".to_owned(),
            Token::Close => "}".to_owned(),
            Token::Text(text) | Token::Word(text) => quoted(text),
            Token::End => "the end of the file".to_owned(),
        };
        self.error(format!("expected {wanted}, found {found}"))
    }

    fn error(&self, cause: impl Display) -> InputError {
        let line = self.text[..self.start].matches('\n').count() + 1;
        self.source.error(cause).in_row(line as u64)
    }
}
