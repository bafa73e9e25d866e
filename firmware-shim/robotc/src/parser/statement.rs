//! Statements.

use super::{Parser, is_name};
use crate::{
    ast::{Action, Expression, Form, Loop, Prefix, Statement},
    error::Checked,
    lexer::Kind,
    source::Position,
};

impl Parser<'_> {
    /// The statements between braces, and where the closing one is.
    pub(super) fn block(&mut self) -> Checked<(Vec<Statement>, Position)> {
        self.expect("{")?;
        let mut statements = Vec::new();
        while !self.peek().is("}") && self.peek().kind != Kind::End {
            statements.push(self.statement()?);
        }
        let end = self.peek().at;
        self.expect("}")?;
        Ok((statements, end))
    }

    fn statement(&mut self) -> Checked<Statement> {
        let at = self.peek().at;
        Ok(Statement { action: self.nested(Self::action)?, at })
    }

    fn action(&mut self) -> Checked<Action> {
        if self.peek().is("{") {
            Ok(Action::Block(self.block()?.0))
        } else if self.eat("if") {
            self.if_chain()
        } else if self.eat("while") {
            self.while_loop(false)
        } else if self.eat_extension("until") {
            self.while_loop(true)
        } else if self.eat_extension("repeat") {
            self.repeat_loop()
        } else if self.eat("do") {
            self.do_loop()
        } else if self.eat("for") {
            self.for_loop()
        } else if self.eat("switch") {
            Ok(Action::Switch(self.bracketed()?, self.block()?.0))
        } else {
            self.flat_action()
        }
    }

    fn eat_extension(&mut self, word: &str) -> bool {
        self.extensions.contains(&word) && self.eat(word)
    }

    /// A statement with no other inside it.
    fn flat_action(&mut self) -> Checked<Action> {
        let (action, end) = if self.eat("case") {
            (Action::Case(Some(self.conditional()?)), ":")
        } else if self.eat("default") {
            (Action::Case(None), ":")
        } else if self.eat("break") {
            (Action::Break, ";")
        } else if self.eat("continue") {
            (Action::Continue, ";")
        } else if self.eat("goto") {
            (Action::Goto(self.name()?), ";")
        } else if self.eat("return") {
            (Action::Return(self.optional_expression(";")?), ";")
        } else if is_name(self.peek()) && self.ahead(1).is(":") {
            (Action::Label(self.name()?), ":")
        } else if self.starts_declaration() {
            return Ok(Action::Declare(Box::new(self.declaration()?)));
        } else {
            let expression = self.optional_expression(";")?;
            (expression.map_or(Action::Block(Vec::new()), Action::Evaluate), ";")
        };
        if !(end == ";" && self.eat_semicolon()) {
            self.expect(end)?;
        }
        Ok(action)
    }

    fn optional_expression(&mut self, end: &str) -> Checked<Option<Expression>> {
        if self.peek().is(end) { Ok(None) } else { self.expression().map(Some) }
    }

    fn bracketed(&mut self) -> Checked<Expression> {
        self.expect("(")?;
        let expression = self.expression()?;
        self.expect(")")?;
        Ok(expression)
    }

    fn if_chain(&mut self) -> Checked<Action> {
        let mut arms = Vec::new();
        loop {
            arms.push((self.bracketed()?, self.statement()?));
            if !self.eat("else") {
                return Ok(Action::If { arms, otherwise: None });
            }
            if !self.eat("if") {
                return Ok(Action::If { arms, otherwise: Some(Box::new(self.statement()?)) });
            }
        }
    }

    fn while_loop(&mut self, negated: bool) -> Checked<Action> {
        let mut condition = self.bracketed()?;
        if negated {
            let at = condition.at;
            condition = Expression { form: Form::Prefix(Prefix::Not, Box::new(condition)), at };
        }
        Ok(plain_loop(Some(condition), self.statement()?, true))
    }

    fn repeat_loop(&mut self) -> Checked<Action> {
        let count = self.bracketed()?;
        let body = self.statement()?;
        Ok(match &count.form {
            Form::Name(name) if **name == *"forever" => plain_loop(None, body, true),
            _ => Action::Repeat(count, Box::new(body)),
        })
    }

    fn do_loop(&mut self) -> Checked<Action> {
        let body = self.statement()?;
        self.expect("while")?;
        let condition = self.bracketed()?;
        self.eat(";");
        Ok(plain_loop(Some(condition), body, false))
    }

    fn for_loop(&mut self) -> Checked<Action> {
        self.expect("(")?;
        let start = Some(Statement { at: self.peek().at, action: self.flat_action()? });
        let condition = self.optional_expression(";")?;
        self.expect(";")?;
        let step = self.optional_expression(")")?;
        self.eat(";");
        self.expect(")")?;
        let body = self.statement()?;
        Ok(Action::Loop(Box::new(Loop { start, condition, step, body, tests_first: true })))
    }
}

fn plain_loop(condition: Option<Expression>, body: Statement, tests_first: bool) -> Action {
    Action::Loop(Box::new(Loop { start: None, condition, step: None, body, tests_first }))
}
