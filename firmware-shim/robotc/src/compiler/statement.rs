//! Statements, and the jumps between them.

use std::collections::BTreeMap;

use super::{Compiler, Value};
use crate::{
    ast::{Action, Expression, Loop, Name, Statement},
    bytecode::{Code, Slot},
    error::{Checked, refuse},
    operator::Operator,
    types::Type,
};

/// Jumps whose targets are not known yet. Each stack has an entry for each open loop or switch.
#[derive(Default)]
pub(super) struct Flow {
    breaks: Vec<Vec<usize>>,
    continues: Vec<Vec<usize>>,
    /// Where each value's case starts; `None` is `default`.
    cases: Vec<BTreeMap<Option<i32>, usize>>,
    labels: BTreeMap<Name, usize>,
    gotos: Vec<(Name, usize)>,
}

impl Compiler {
    pub(super) fn block(&mut self, statements: &[Statement]) -> Checked<()> {
        self.scoped(|compiler| statements.iter().try_for_each(|one| compiler.statement(one)))
    }

    fn inner(&mut self, statement: &Statement) -> Checked<()> {
        match &statement.action {
            Action::Block(statements) => self.block(statements),
            _ => self.block(std::slice::from_ref(statement)),
        }
    }

    fn statement(&mut self, statement: &Statement) -> Checked<()> {
        let top = self.top;
        (self.at, self.fresh) = (statement.at, None);
        match &statement.action {
            Action::Declare(declaration) => return self.declaration(declaration),
            Action::Evaluate(expression) => self.effect(expression),
            Action::Block(statements) => self.block(statements),
            Action::If { arms, otherwise } => self.if_chain(arms, otherwise.as_deref()),
            Action::Loop(looped) => self.scoped(|compiler| compiler.any_loop(looped)),
            Action::Repeat(count, body) => self.repeat(count, body),
            Action::Switch(value, body) => self.switch(value, body),
            Action::Case(value) => self.case(value.as_ref()),
            Action::Label(name) => self.named_label(name),
            Action::Goto(name) => {
                let jump = self.emit_plain(Code::Jump, 0);
                self.flow.gotos.push((name.clone(), jump));
                Ok(())
            }
            Action::Break => self.jump_out("break", |flow| &mut flow.breaks),
            Action::Continue => self.jump_out("continue", |flow| &mut flow.continues),
            Action::Return(value) => self.leave(value.as_ref()),
        }?;
        self.top = top;
        Ok(())
    }

    fn jump_out(
        &mut self,
        word: &str,
        stack: fn(&mut Flow) -> &mut Vec<Vec<usize>>,
    ) -> Checked<()> {
        let (at, jump) = (self.at, self.emit_plain(Code::Jump, 0));
        let Some(jumps) = stack(&mut self.flow).last_mut() else {
            return refuse(at, format!("this `{word}` is not in a loop"));
        };
        jumps.push(jump);
        Ok(())
    }

    fn if_chain(
        &mut self,
        arms: &[(Expression, Statement)],
        otherwise: Option<&Statement>,
    ) -> Checked<()> {
        let mut done = Vec::new();
        for (index, (condition, body)) in arms.iter().enumerate() {
            let skip = self.jump_if(condition, false)?;
            self.inner(body)?;
            if otherwise.is_some() || index + 1 < arms.len() {
                done.push(self.emit_plain(Code::Jump, 0));
            }
            self.land(skip);
        }
        otherwise.map_or(Ok(()), |body| self.inner(body))?;
        self.land(done);
        Ok(())
    }

    /// The test comes after the body, so that each turn takes one jump.
    fn any_loop(&mut self, looped: &Loop) -> Checked<()> {
        let at = self.at;
        looped.start.iter().try_for_each(|start| self.statement(start))?;
        self.at = at;
        let entry = looped.tests_first.then(|| self.emit_plain(Code::Jump, 0));
        let body = self.loop_body(&looped.body)?;
        looped.step.iter().try_for_each(|step| self.effect(step))?;
        self.land(entry);
        self.at = at;
        let again = match &looped.condition {
            Some(condition) => self.jump_if(condition, true)?,
            None => vec![self.emit_plain(Code::Jump, 0)],
        };
        self.aim(again, body);
        self.land_breaks();
        Ok(())
    }

    /// Gives the body's first op, and leaves its breaks open.
    fn loop_body(&mut self, body: &Statement) -> Checked<usize> {
        let start = self.label();
        self.flow.breaks.push(Vec::new());
        self.flow.continues.push(Vec::new());
        self.inner(body)?;
        let continues = self.flow.continues.pop().unwrap_or_default();
        self.land(continues);
        Ok(start)
    }

    fn land_breaks(&mut self) {
        let breaks = self.flow.breaks.pop().unwrap_or_default();
        self.land(breaks);
    }

    fn repeat(&mut self, count: &Expression, body: &Statement) -> Checked<()> {
        let (at, left) = (self.at, self.reserve(1));
        let count = self.number(count)?;
        self.store(&Value::variable(Type::LONG, left), count)?;
        let entry = self.emit_plain(Code::Jump, 0);
        let body = self.loop_body(body)?;
        let (zero, one) = (self.pooled(0), self.pooled(1));
        self.at = at;
        self.emit(Code::Integer(Operator::Subtract), [left, left, one], 0);
        self.land([entry]);
        self.emit(Code::JumpIfLess, [Slot::NONE, zero, left], body);
        self.land_breaks();
        Ok(())
    }

    /// The comparisons come after the body, once its cases are known.
    fn switch(&mut self, value: &Expression, body: &[Statement]) -> Checked<()> {
        let (at, value) = (self.at, self.number(value)?);
        let value = self.cast(value, &Type::LONG)?;
        let value = self.operand(value)?;
        let entry = self.emit_plain(Code::Jump, 0);
        self.flow.breaks.push(Vec::new());
        self.flow.cases.push(BTreeMap::new());
        self.block(body)?;
        self.at = at;
        let done = self.emit_plain(Code::Jump, 0);
        self.land([entry]);
        for (case, start) in self.flow.cases.pop().unwrap_or_default().into_iter().rev() {
            match case.map(|case| self.pooled(case)) {
                Some(case) => self.emit(Code::JumpIfEqual, [Slot::NONE, value, case], start),
                None => self.emit_plain(Code::Jump, start),
            };
        }
        self.land([done]);
        self.land_breaks();
        Ok(())
    }

    fn case(&mut self, value: Option<&Expression>) -> Checked<()> {
        let value = value.map(|value| self.whole_constant(value)).transpose()?;
        let here = self.label();
        match self.flow.cases.last_mut().map(|cases| cases.insert(value, here)) {
            None => self.refuse("this case is not in a `switch`"),
            Some(Some(_)) => self.refuse("this `switch` already has this case"),
            Some(None) => Ok(()),
        }
    }

    fn named_label(&mut self, name: &Name) -> Checked<()> {
        let here = self.label();
        let earlier = self.flow.labels.insert(name.clone(), here);
        earlier.map_or(Ok(()), |_| self.refuse(format!("there is already a label `{name}`")))
    }

    pub(super) fn resolve_gotos(&mut self) -> Checked<()> {
        let Flow { labels, gotos, .. } = std::mem::take(&mut self.flow);
        for (name, jump) in gotos {
            let Some(&target) = labels.get(&name) else {
                return refuse(self.code.positions[jump], format!("there is no label `{name}`"));
            };
            self.aim([jump], target);
        }
        Ok(())
    }
}
