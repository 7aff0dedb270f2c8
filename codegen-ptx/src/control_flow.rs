//! Translates one function: its blocks, with parameters as phis, its calls, and what it says about cold code.

use crate::groups::Roots;
use crate::unit::{Hidden, Unit};
use crate::{Error, Result, Target, llvm_extras};
use cranelift_entity::SecondaryMap;
use inkwell::IntPredicate;
use inkwell::attributes::AttributeLoc;
use inkwell::basic_block::BasicBlock;
use inkwell::values::{
    BasicValueEnum, FunctionValue, InstructionValue, IntValue, MetadataValue, PhiValue, PointerValue,
};
use ssa::{AtomicOp, Block, Edge, FuncId, Function, Inst, Machine, Op, Place, Terminator, Value};
use std::collections::HashSet;

/// How much likelier an edge is than one to a cold block: the ratio that `__builtin_expect` gives.
pub const WARM_WEIGHT: i32 = 2000;
pub const COLD_LOOP: &[&str] = &["llvm.loop.disable_nonforced", "llvm.loop.unroll.disable"];

pub fn translate<'c>(unit: &Unit<'c>, source: &Function, function: FunctionValue<'c>) -> Result<()> {
    let (hidden, params) = Hidden::of(function);
    let mut translator = Translator {
        unit,
        source,
        function,
        hidden,
        parting_variables: None,
        values: SecondaryMap::new(),
        comparisons: SecondaryMap::new(),
        blocks: SecondaryMap::new(),
    };
    let order = source.reverse_postorder();
    unit.enter(function);
    let runs_index = |(id, function): (FuncId, &Function)| std::ptr::eq(source, function) && unit.source.runs_index(id);
    if unit.target == Target::Gpu && unit.source.functions.iter().any(runs_index) {
        translator.parting_variables = Some(unit.new_thread_variables()?);
    }
    translator.define(source.params(), params);
    let start = translator.current_block();
    for &block in &order[1..] {
        translator.declare_block(block)?;
    }
    unit.code.position_at_end(start);
    translator.block(source.entry())?;
    for &block in &order[1..] {
        let declared = translator.declared(block);
        declared.is_begun = true;
        unit.code.position_at_end(declared.start);
        translator.block(block)?;
    }
    Ok(())
}

#[derive(Clone)]
struct DeclaredBlock<'c> {
    start: BasicBlock<'c>,
    phis: Vec<PhiValue<'c>>,
    /// Blocks are translated in reverse postorder, so an edge to one that is begun closes a loop.
    is_begun: bool,
    cold_loop: Option<MetadataValue<'c>>,
}

struct Translator<'u, 'c> {
    unit: &'u Unit<'c>,
    source: &'u Function,
    function: FunctionValue<'c>,
    hidden: Hidden<'c>,
    /// A call that ends the thread gets this copy of its variables, so that they can stay in registers until then.
    parting_variables: Option<PointerValue<'c>>,
    values: SecondaryMap<Value, Option<BasicValueEnum<'c>>>,
    /// The `i1` behind each comparison's `I32`, which saves LLVM finding it again.
    comparisons: SecondaryMap<Value, Option<IntValue<'c>>>,
    blocks: SecondaryMap<Block, Option<DeclaredBlock<'c>>>,
}

impl<'c> Translator<'_, 'c> {
    fn declare_block(&mut self, block: Block) -> Result<()> {
        let start = self.begin_new_block();
        let params = &self.source.blocks[block].params;
        let phis = params.iter().map(|&param| self.unit.code.build_phi(self.unit.ty(self.source.values[param]), ""));
        let phis = phis.collect::<Result<Vec<_>, _>>()?;
        self.define(params, phis.iter().map(|phi| phi.as_basic_value()));
        self.blocks[block] = Some(DeclaredBlock { start, phis, is_begun: false, cold_loop: None });
        Ok(())
    }

    fn block(&mut self, block: Block) -> Result<()> {
        let data = &self.source.blocks[block];
        let mut rest = &data.insts[..];
        while let Some(inst) = rest.first() {
            self.unit.locate(&inst.position);
            let may_group = if data.cold { &[] } else { rest };
            let taken = if let Some(group) = self.unit.leading_roots(self.source, may_group) {
                self.roots(group)?
            } else if let Some(group) = self.unit.leading_quotients(self.source, may_group) {
                self.quotients(group)?
            } else if self.unit.target == Target::Gpu && stores_root(inst) {
                self.root_stores(rest, data.cold)?
            } else {
                self.instruction(inst, data.cold).map(|()| 1)?
            };
            rest = &rest[taken..];
        }
        self.terminator(&data.terminator)
    }

    /// Gives the number of instructions that it has translated.
    fn roots(&mut self, group: Roots) -> Result<usize> {
        let squares: Vec<Value> = group.insts[..group.count].iter().map(|inst| inst.args[0]).collect();
        let results = self.unit.roots(&self.operands(&squares)?, group.insts.len() > group.count)?;
        self.define(&group.insts.iter().map(|inst| inst.results[0]).collect::<Vec<_>>(), results);
        Ok(group.insts.len())
    }

    /// Likewise.
    fn quotients(&mut self, group: &[Inst]) -> Result<usize> {
        let operands: Vec<Value> = group.iter().flat_map(|inst| inst.args.iter().copied()).collect();
        let results = self.unit.quotients(&self.operands(&operands)?)?;
        self.define(&group.iter().map(|inst| inst.results[0]).collect::<Vec<_>>(), results);
        Ok(group.len())
    }

    /// Likewise. They go behind the constant by which the driver drops the collector.
    fn root_stores(&mut self, insts: &[Inst], is_cold: bool) -> Result<usize> {
        let run = insts.iter().take_while(|inst| stores_root(inst) || matches!(inst.op, Op::Const(_)));
        let (unit, count) = (self.unit, run.clone().count());
        let collects = unit.vote(unit.collector_switch()?)?.into_int_value();
        let [stores, after] = [(); 2].map(|()| unit.context.append_basic_block(self.function, ""));
        unit.code.build_conditional_branch(collects, stores, after)?;
        unit.code.position_at_end(stores);
        run.into_iter().try_for_each(|inst| self.instruction(inst, is_cold))?;
        unit.code.build_unconditional_branch(after)?;
        unit.code.position_at_end(after);
        Ok(count)
    }

    fn instruction(&mut self, inst: &Inst, is_cold: bool) -> Result<()> {
        let unit = self.unit;
        let args = self.operands(&inst.args)?;
        let result_type = || unit.ty(self.source.values[inst.results[0]]);
        let result = match inst.op {
            Op::Const(constant) => Some(unit.constant(constant)?),
            Op::Unary(op) => Some(unit.unary(op, args[0], &inst.position)?),
            Op::Binary(op) => match unit.binary(op, args[0], args[1], &inst.position)? {
                None => return Err(self.untranslatable(format!("{op:?} of floats"))),
                result => result,
            },
            Op::Compare(condition) => {
                let holds = unit.compare(condition, args[0], args[1])?;
                self.comparisons[inst.results[0]] = Some(holds);
                Some(unit.code.build_int_z_extend(holds, unit.context.i32_type(), "")?.into())
            }
            Op::Select => Some(unit.code.build_select(self.truth(inst.args[0])?, args[1], args[2], "")?),
            Op::Convert => Some(unit.convert(args[0], result_type())?),
            Op::ZeroExtend => {
                Some(unit.code.build_int_z_extend(args[0].into_int_value(), unit.context.i64_type(), "")?.into())
            }
            Op::Bitcast => Some(unit.reinterpret(args[0], result_type())?),
            Op::Fma => Some(unit.intrinsic("llvm.fma", &[result_type()], &args)?),
            Op::WideMulAdd { upper } => Some(unit.wide_mul_add(upper, &args)?),
            Op::ByteDot { signed } => Some(unit.byte_dot(signed, &args)?),
            Op::Half(op) => Some(unit.half(op, args[0])?),
            Op::Approximate(function) => Some(unit.approximate(function, args[0])?),
            Op::Accumulate(Place::Raw(_), op, access) => unit.update(op, access, &args).map(|_| None)?,
            Op::Get(Place::Raw(storage), access) => Some(unit.get(storage, access, &args)?),
            Op::Put(Place::Raw(storage), access) => unit.put(storage, access, &args).map(|()| None)?,
            Op::Update(Place::Raw(storage), AtomicOp::CompareExchange, access) => {
                Some(unit.compare_exchange(storage, access, &args)?)
            }
            Op::Update(Place::Raw(_), op, access) => Some(unit.update(op, access, &args)?),
            Op::Get(Place::Thread(index), _) => Some(unit.get_thread_variable(self.hidden, index)?),
            Op::Put(Place::Thread(index), _) => unit.put_thread_variable(self.hidden, index, args[0]).map(|()| None)?,
            Op::Machine(op @ (Machine::MatrixMulAdd | Machine::LoadMatrices)) => {
                self.define(&inst.results, unit.on_matrices(op, &args)?);
                return Ok(());
            }
            Op::Machine(Machine::Trade) if unit.target == Target::Gpu => {
                Some(unit.trade(self.source.values[inst.results[0]], args[0], args[1])?)
            }
            Op::Machine(Machine::HalfMatrixMulAdd(format)) => {
                self.define(&inst.results, unit.half_matrix_mul_add(format, &args)?);
                return Ok(());
            }
            Op::Machine(op) => unit.machine(op, self.hidden, &args)?,
            Op::Call(callee) => return self.call(callee, &args, &inst.results, is_cold),
            ref op => return Err(self.untranslatable(format!("{op:?}"))),
        };
        self.define(&inst.results, result);
        Ok(())
    }

    fn call(&mut self, callee: FuncId, args: &[BasicValueEnum<'c>], results: &[Value], is_cold: bool) -> Result<()> {
        let mut hidden = self.hidden;
        if let Some(copy) =
            self.parting_variables.filter(|_| is_cold && ends_thread(self.unit.source, callee, CALLS_TO_AN_END))
        {
            hidden.thread_variables = copy;
            for &index in &self.unit.thread_variables {
                self.unit.put_thread_variable(hidden, index, self.unit.get_thread_variable(self.hidden, index)?)?;
            }
        }
        let call = self.unit.call(callee, hidden, args)?;
        if is_cold {
            call.add_attribute(AttributeLoc::Function, self.unit.attribute("cold"));
        }
        match call.try_as_basic_value().basic() {
            Some(BasicValueEnum::StructValue(all)) => {
                for (index, &result) in (0..).zip(results) {
                    self.values[result] = Some(self.unit.code.build_extract_value(all, index, "")?);
                }
            }
            result => self.define(results, result),
        }
        Ok(())
    }

    fn terminator(&mut self, terminator: &Terminator) -> Result<()> {
        let code = &self.unit.code;
        match terminator {
            Terminator::Jump(edge) => return self.jump(edge),
            Terminator::Branch { condition, then, otherwise } => {
                let condition = self.truth(*condition)?;
                let targets = self.targets(&[then, otherwise])?;
                let branch = code.build_conditional_branch(condition, targets[0], targets[1])?;
                return self.mark_cold_edges(branch, &[then, otherwise]);
            }
            Terminator::Switch { key, cases, default } => {
                let edges: Vec<_> = std::iter::once(default).chain(cases.iter().map(|(_, edge)| edge)).collect();
                let targets = self.targets(&edges)?;
                let keys = cases.iter().map(|&(key, _)| self.unit.i32(key));
                let cases: Vec<_> = keys.zip(targets[1..].iter().copied()).collect();
                let switch = code.build_switch(self.operand(*key)?.into_int_value(), targets[0], &cases)?;
                return self.mark_cold_edges(switch, &edges);
            }
            Terminator::Return(values) => match &self.operands(values)?[..] {
                [] => code.build_return(None)?,
                [value] => code.build_return(Some(value))?,
                values => code.build_aggregate_return(values)?,
            },
            Terminator::Unreachable => code.build_unreachable()?,
            Terminator::Try { .. } => return Err(self.untranslatable("an exception edge".to_owned())),
        };
        Ok(())
    }

    fn jump(&mut self, edge: &Edge) -> Result<()> {
        let target = self.pass_arguments(edge)?;
        let jump = self.unit.code.build_unconditional_branch(target)?;
        self.mark_cold_edges(jump, &[edge])
    }

    /// A phi takes one value from each predecessor, so further edges to one target go through blocks of their own.
    fn targets(&mut self, edges: &[&Edge]) -> Result<Vec<BasicBlock<'c>>> {
        let origin = self.current_block();
        let mut reached = HashSet::new();
        let mut targets = Vec::with_capacity(edges.len());
        for edge in edges {
            if edge.args.is_empty() || reached.insert(edge.target) {
                targets.push(self.pass_arguments(edge)?);
            } else {
                targets.push(self.begin_new_block());
                self.jump(edge)?;
                self.unit.code.position_at_end(origin);
            }
        }
        Ok(targets)
    }

    fn pass_arguments(&mut self, edge: &Edge) -> Result<BasicBlock<'c>> {
        let (origin, args) = (self.current_block(), self.operands(&edge.args)?);
        let target = self.declared(edge.target);
        for (phi, arg) in target.phis.iter().zip(&args) {
            phi.add_incoming(&[(arg, origin)]);
        }
        Ok(target.start)
    }

    /// `edges` are in the order of the instruction's successors.
    fn mark_cold_edges(&mut self, branch: InstructionValue<'c>, edges: &[&Edge]) -> Result<()> {
        let (unit, source) = (self.unit, self.source);
        let is_cold = |edge: &&Edge| source.blocks[edge.target].cold;
        if edges.iter().any(is_cold) && !edges.iter().all(is_cold) {
            let mut weights = vec![unit.context.metadata_string("branch_weights").into()];
            for edge in edges {
                weights.push(unit.i32(if is_cold(edge) { 1 } else { WARM_WEIGHT }).into());
            }
            unit.annotate(branch, "prof", unit.context.metadata_node(&weights))?;
        }
        for edge in edges.iter().copied().filter(is_cold) {
            let header = self.declared(edge.target);
            if header.is_begun {
                let identity =
                    header.cold_loop.get_or_insert_with(|| llvm_extras::loop_identity(unit.context, COLD_LOOP));
                unit.annotate(branch, "llvm.loop", *identity)?;
            }
        }
        Ok(())
    }

    fn truth(&self, value: Value) -> Result<IntValue<'c>> {
        if let Some(holds) = self.comparisons[value] {
            return Ok(holds);
        }
        let number = self.operand(value)?.into_int_value();
        Ok(self.unit.code.build_int_compare(IntPredicate::NE, number, self.unit.i32(0), "")?)
    }

    fn operand(&self, value: Value) -> Result<BasicValueEnum<'c>> {
        self.values[value].ok_or_else(|| self.untranslatable(format!("a use of {value} before its definition")))
    }

    fn operands(&self, values: &[Value]) -> Result<Vec<BasicValueEnum<'c>>> {
        values.iter().map(|&value| self.operand(value)).collect()
    }

    fn define(&mut self, values: &[Value], translations: impl IntoIterator<Item = BasicValueEnum<'c>>) {
        for (&value, translation) in values.iter().zip(translations) {
            self.values[value] = Some(translation);
        }
    }

    fn declared(&mut self, block: Block) -> &mut DeclaredBlock<'c> {
        self.blocks[block].as_mut().expect("no edge leads to the entry, and every other block is declared")
    }

    fn begin_new_block(&self) -> BasicBlock<'c> {
        let block = self.unit.context.append_basic_block(self.function, "");
        self.unit.code.position_at_end(block);
        block
    }

    fn current_block(&self) -> BasicBlock<'c> {
        self.unit.code.get_insert_block().expect("the function is entered")
    }

    fn untranslatable(&self, what: String) -> Error {
        Error::Untranslatable { function: self.source.name.to_string(), what }
    }
}

fn stores_root(inst: &Inst) -> bool {
    matches!(inst.op, Op::Put(_, access) if access.alias == ssa::AliasClass::ROOTS)
}

/// How many calls lie between the runtime's entries for failures and the end of the thread.
const CALLS_TO_AN_END: u32 = 3;

/// Whether the function has no return but after a call that ends the thread.
fn ends_thread(module: &ssa::Module, function: FuncId, calls: u32) -> bool {
    let ends = |inst: &Inst| matches!(inst.op, Op::Call(callee) if calls > 0 && ends_thread(module, callee, calls - 1));
    let mut blocks = module.functions[function].blocks.values();
    blocks.all(|data| !matches!(data.terminator, Terminator::Return(_)) || data.insts.iter().any(ends))
}
