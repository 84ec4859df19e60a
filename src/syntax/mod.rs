//! From text to a syntax tree. This layer knows no game theory, and is the only user of pest.

pub mod ast;
mod braces;
mod builder;
mod complaints;
mod literals;
mod operators;
mod scan;
mod statements;
mod text;

use pest::Parser as _;

pub use text::{decode, tidy};

use self::ast::Block;
use self::builder::Builder;
use crate::error::{Error, Result, Span};
use crate::limits::{Budget, size};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/cgt.pest"]
struct Grammar;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// The parser's stack and tokens, in bytes for each level of nesting and each byte of a line.
const STACK_PER_LEVEL: usize = 6 << 10;
const MEMORY_PER_BYTE: usize = 250;

pub struct Program {
    pub statements: Block,
    pub warnings: Vec<Error>,
    /// The first text such as `2^3`, which is a power but might have meant ups, as an error for those who cannot guess.
    pub doubtful_power: Option<Error>,
    /// Texts such as `2*3`, which are games but look like products.
    pub lookalikes: Vec<(Span, String)>,
}

/// Parses `text`, which has been through [`tidy`] and is the session's `source`-th.
pub fn parse(budget: &Budget, text: &str, source: u32) -> Result<Program> {
    size::check(text.len(), size::SOURCE_BYTES, "bytes in a script")?;
    let scanned = scan::scan(text, source)?;
    budget.reserve(scanned.longest_line * MEMORY_PER_BYTE);
    let stack = (256 << 10) + scanned.depth * STACK_PER_LEVEL;
    budget.reserve(stack);
    stacker::maybe_grow(stack, stack, || {
        let mut builder = Builder::new(budget, &scanned, source);
        let mut statements = Vec::new();
        while builder.offset < text.len() {
            let rest = &scanned.text[builder.offset..];
            let mut pairs = Grammar::parse(Rule::next_statement, rest)
                .map_err(|error| complaints::explain(&builder, &error))?;
            let (Some(statement), Some(end)) = (pairs.next(), pairs.next()) else { break };
            statements.push(builder.statement(statement)?);
            builder.offset += end.as_span().end();
        }
        let Builder { warnings, doubtful_power, lookalikes, .. } = builder;
        Ok(Program { statements, warnings, doubtful_power, lookalikes })
    })
}

/// Whether a script could use this word as the name of a variable.
pub fn is_name(word: &str) -> bool {
    Grammar::parse(Rule::name, word).is_ok_and(|pairs| pairs.as_str() == word)
}
