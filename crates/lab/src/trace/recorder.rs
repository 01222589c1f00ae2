//! The observer that groups a warp's instructions into steps.

use lanelab_engine::{Actor, Moment, Observer, WarpAccess, WarpId};
use lanelab_inspect::{sectors, wavefronts};
use lanelab_ir::{Address, BranchOrigin, FunctionId, Module, Scalar, Space, Span};
use lanelab_protocol::trace::{Access, AccessKind, Cell, Cost, Outcome, Step, Target, Trace};

use super::variables::Variables;

const MOST_ACCESSES: usize = 6;

pub(super) struct Recorder<'a> {
    module: &'a Module,
    target: Target,
    is_in_launch: bool,
    is_in_block: bool,
    /// Includes those before the target's first.
    step_count: u64,
    latest: Option<Statement>,
    has_returned: bool,
    is_in_library: bool,
    /// The lanes that have run, and those of them that have left the kernel.
    seen: u32,
    exited: u32,
    /// The addresses of the newest accesses, whose cells are read once the instruction has run.
    unread: Vec<(Option<Scalar>, Vec<Address>)>,
    steps: Vec<Step>,
    variables: Variables,
    outcome: Option<Outcome>,
}

/// The start of a statement in the user's code.
#[derive(Clone, Copy)]
struct Statement {
    function: FunctionId,
    position: u32,
    span: Span,
    lanes: u32,
}

impl<'a> Recorder<'a> {
    pub fn new(module: &'a Module, target: Target) -> Self {
        Self {
            module,
            target,
            is_in_launch: false,
            is_in_block: false,
            step_count: 0,
            latest: None,
            has_returned: false,
            is_in_library: false,
            seen: 0,
            exited: 0,
            unread: Vec::new(),
            steps: Vec::new(),
            variables: Variables::default(),
            outcome: None,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.outcome.is_some()
    }

    pub fn finish(self) -> Trace {
        Trace { steps: self.steps, values: self.variables.values, outcome: self.outcome.unwrap_or_default() }
    }

    fn step_of(&mut self, warp: WarpId) -> Option<&mut Step> {
        let is_followed = self.follows_warp(warp);
        self.steps.last_mut().filter(|_| is_followed)
    }

    /// Whether the same lanes go on along the same line.
    fn continues(&self, before: Statement, now: Statement) -> bool {
        let line = |it: Statement| (it.function, it.lanes, it.span.file, self.module.sources.line(it.span));
        line(before) == line(now) && before.position < now.position
    }

    fn start_step(&mut self, Statement { function, span, lanes, .. }: Statement) {
        self.step_count += 1;
        if self.steps.len() == Trace::MAX_STEPS {
            self.outcome = Some(Outcome::GoesOn);
        } else if self.step_count > self.target.first_step {
            let (file, line) = (self.module.sources.file(span.file).name.clone(), self.module.sources.line(span));
            let function = self.module.functions[function].name.clone();
            self.steps.push(Step { file, line, function, active: lanes, exited: self.exited, ..Step::default() });
        }
    }

    fn read_cells(&mut self, moment: &Moment) {
        let accesses = self.steps.last_mut().into_iter().flat_map(|step| step.accesses.iter_mut().rev());
        for (access, (ty, addresses)) in accesses.zip(self.unread.drain(..).rev()) {
            if let Some(name) = addresses.first().and_then(|&first| moment.allocation(first)?.name) {
                access.array = Some(name);
                access
                    .cells
                    .iter_mut()
                    .for_each(|cell| cell.index = i64::from(cell.offset).div_euclid(access.size.into()));
            }
            for (cell, address) in access.cells.iter_mut().zip(addresses) {
                cell.value = ty.and_then(|ty| Some(self.variables.show(ty, moment.load(address, ty)?)));
            }
        }
    }

    fn describe(&self, access: &WarpAccess, cost: Cost) -> Access {
        let pointer = access.each().next().and_then(|(_, first)| self.variables.pointer_into(first));
        let cell = |(lane, address): (u32, Address)| {
            let bytes = i64::from(address.offset()) - pointer.map_or(0, |(_, base)| i64::from(base.offset()));
            Cell { lane, offset: address.offset(), index: bytes.div_euclid(access.size.into()), value: None }
        };
        let kind = match access.kind {
            lanelab_engine::AccessKind::Read => AccessKind::Read,
            lanelab_engine::AccessKind::Write => AccessKind::Write,
            lanelab_engine::AccessKind::Atomic => AccessKind::Atomic,
        };
        let array = pointer.map(|(name, _)| name.clone());
        Access { kind, array, size: access.size, cost, cells: access.each().map(cell).collect() }
    }
}

impl Observer for Recorder<'_> {
    fn follows_instructions(&self) -> bool {
        self.is_in_launch && self.is_in_block && !self.is_complete()
    }

    fn follows_warp(&self, warp: WarpId) -> bool {
        self.follows_instructions() && (warp.block, warp.warp) == (self.target.block, self.target.warp)
    }

    fn turn(&mut self, actor: Actor) {
        self.is_in_launch = matches!(actor, Actor::Device { launch, .. } if launch == Some(self.target.launch));
    }

    fn block_started(&mut self, block: u64, _: u32) {
        self.is_in_block |= self.is_in_launch && block == self.target.block;
    }

    fn moment(&mut self, moment: &Moment) {
        self.read_cells(moment);
        self.is_in_library = self.module.sources.is_library(self.module.functions[moment.function].span);
        if self.is_in_library || !(moment.starts_statement || moment.returns) {
            return;
        }
        // In a recursion the same function is another call.
        let in_same_call = |it: &Statement| it.function == moment.function && moment.position > 0 && !self.has_returned;
        if let (Some(before), Some(step)) = (self.latest.filter(in_same_call), self.steps.last_mut()) {
            step.variables = self.variables.read(self.module, moment, before.span, before.lanes);
        }
        (self.has_returned, self.seen) = (moment.returns, self.seen | moment.lanes);
        if !moment.starts_statement {
            return;
        }
        let now =
            Statement { function: moment.function, position: moment.position, span: moment.span, lanes: moment.lanes };
        if !self.latest.replace(now).is_some_and(|before| self.continues(before, now)) {
            self.start_step(now);
        }
        // A call, a return or a fault can end the step before the next look.
        if let Some(step) = self.steps.last_mut().filter(|_| self.outcome.is_none()) {
            step.variables = self.variables.read(self.module, moment, now.span, now.lanes);
        }
    }

    fn access(&mut self, access: &WarpAccess) {
        for (space, part) in access.by_space() {
            if self.step_of(access.warp).is_none_or(|step| step.accesses.len() == MOST_ACCESSES) {
                return;
            }
            let cost = match (space, wavefronts(&part)) {
                (Space::Shared, (taken, fewest)) => Cost::Wavefronts { taken, fewest },
                (Space::Global | Space::Managed | Space::Pinned, _) => Cost::Sectors(sectors(&part)),
                _ => continue,
            };
            let described = self.describe(&part, cost);
            if let Some(step) = self.steps.last_mut() {
                step.accesses.push(described);
            }
            self.unread.push((part.ty, part.each().map(|(_, address)| address).collect()));
        }
    }

    fn branch(&mut self, warp: WarpId, _: Span, _: BranchOrigin, lanes: u32, taken: u32) {
        let is_users = !self.is_in_library;
        if let Some(step) = self.step_of(warp) {
            step.diverges |= is_users && taken != 0 && taken != lanes;
        }
    }

    fn barrier_reached(&mut self, warp: WarpId, _: Span, _: u32) {
        if let Some(step) = self.step_of(warp) {
            step.reaches_barrier = true;
        }
    }

    fn exited(&mut self, warp: WarpId, lanes: u32, _: bool) {
        if self.follows_warp(warp) {
            self.exited |= lanes;
            self.outcome = (self.seen & !self.exited == 0).then_some(Outcome::Exited);
        }
    }
}
