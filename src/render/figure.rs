//! Everything that can be drawn, at a terminal or as SVG.

use std::sync::Arc;

use super::{Diagram, Style, Writer, picture, plot, thermograph};
use crate::game::Thermograph;
use crate::number::Number;
use crate::rules::{Engine, Picture, Position};

pub enum Figure {
    /// Games and their thermographs, on one pair of axes.
    Thermographs(Vec<(Position, Arc<Thermograph>)>),
    /// The parts of a position, side by side.
    Pictures(Vec<Picture>),
    Diagram(Diagram),
    Plot(Vec<(Number, Number)>),
}

pub(super) fn label(engine: &Engine, style: Style, position: &Position) -> String {
    Writer::brief(engine, style, |writer| writer.position(position))
}

impl Figure {
    pub fn text(&self, engine: &Engine, style: Style) -> String {
        let style = if style == Style::Latex { Style::Ascii } else { style };
        let lines = match self {
            Figure::Thermographs(graphs) => thermograph::lines(engine, style, graphs),
            Figure::Pictures(pictures) => picture::lines(style, pictures),
            Figure::Diagram(diagram) => diagram.lines(engine, style),
            Figure::Plot(points) => plot::lines(style, points),
        };
        lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
    }

    pub fn svg(&self, engine: &Engine) -> String {
        match self {
            Figure::Thermographs(graphs) => thermograph::svg(engine, graphs),
            Figure::Pictures(pictures) => picture::svg(pictures),
            Figure::Diagram(diagram) => diagram.svg(engine),
            Figure::Plot(points) => plot::svg(points),
        }
        .finish()
    }
}
