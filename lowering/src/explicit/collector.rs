//! The calls of the device's collector, in a kernel that [`crate::collection`] has prepared for it.

use super::{Current, Lowering, copy};
use kernel_image::abi;
use ssa::{
    BinaryOp, Builder, Condition, Constant, Function, INDEX_PARAMS, Inlining, Inst, Machine, Module, Op, Place, Shape,
    Storage, Terminator, Type, Value,
};

impl Lowering<'_, '_> {
    pub(super) fn lower_allocation(&mut self, builder: &mut Builder, current: &Current, inst: &Inst) {
        let (&roots, args) = inst.args.split_last().expect("an allocation has its link");
        let (signature, leading, bytes) = match inst.op {
            Op::New(class) => ("newInstance(I", vec![self.id_of(builder, class)], self.manifest.instance_bytes(class)),
            Op::NewArray(ty) => {
                let element = ty.element_storage().unwrap_or(Storage::Ref);
                ("newArray(II", vec![self.id_of(builder, ty), args[0]], element.bytes())
            }
            Op::NewArrayOfTypeId(element) => ("newArray(II", args.to_vec(), element.bytes()),
            _ => ("copyInstance(Ljava/lang/Object;", args.to_vec(), 0),
        };
        let site = self.traces.site(current.id, &inst.position);
        let request = builder.i64(i64::from(site) << abi::REQUEST_SITE_SHIFT | i64::from(bytes));
        let args = [&leading[..], &[request, roots]].concat();
        let call = |this: &mut Self, builder: &mut Builder, owner| {
            this.support.value(builder, &format!("{owner}.{signature}JJ)Ljava/lang/Object;"), &args)
        };
        let in_heap = |this: &mut Self, builder: &mut Builder| call(this, builder, "collector/Mutator");
        let object = if !self.private.admits(&inst.op) {
            in_heap(self, builder)
        } else if matches!(inst.op, Op::New(_)) && self.private.is_worth_inlining(builder, bytes) {
            self.allocate_privately(builder, leading[0], bytes, current.stored_at_once[inst.results[0]], in_heap)
        } else {
            call(self, builder, "PrivateHeap")
        };
        self.allocates = true;
        copy(builder, object, inst.results[0]);
    }

    pub(super) fn emit_barrier(&mut self, builder: &mut Builder, store: &Inst) {
        let holder = match store.op {
            Op::Put(Place::Field(_) | Place::Element(_), _) | Op::Update(Place::Field(_) | Place::Element(_), ..) => {
                store.args[0]
            }
            _ => builder.constant(Constant::Null),
        };
        let is_trade = store.op == Op::Machine(Machine::Trade);
        let args = [holder, store.args[if is_trade { 0 } else { store.args.len() - 1 }]];
        self.support.call(builder, "collector/Mutator.beforeStore(Ljava/lang/Object;Ljava/lang/Object;)V", &args);
    }

    /// For a thread of a grid, once it has done its part for its block.
    pub(super) fn join_arena(&mut self, builder: &mut Builder) {
        let args = [worker_frame(builder), builder.function.params()[0]];
        self.support.call(builder, "collector/Shifts.joinInGrid(JI)V", &args);
    }

    pub(super) fn leave_arena(&mut self, builder: &mut Builder) {
        self.support.call(builder, "collector/Shifts.leaveInGrid()V", &[]);
    }

    /// The new body. It runs the old one for its own index, or, if the launch collects, for each that it is given.
    pub(super) fn worker_loop(&mut self, module: &mut Module) -> Function {
        let body = &mut module.functions[module.body];
        body.inlining = Inlining::Always;
        let types: Vec<Type> = body.params().iter().map(|&param| body.values[param]).collect();
        let mut function = Function::new("worker".into(), &types, &[]);
        let (entry, params) = (function.entry(), function.params().to_vec());
        let (own_index, parameters) = params.split_at(INDEX_PARAMS);
        let [take, taken, alone, ended, done] = [(); 5].map(|()| function.add_block(&[]));
        let run = function.add_block(&[Type::I32; INDEX_PARAMS]);
        // So that LLVM neither unrolls this loop nor spends registers on it.
        function.blocks[take].cold = true;

        let mut builder = Builder::at_end_of(&mut function, entry);
        let frame = worker_frame(&mut builder);
        let collects = self.support.value(&mut builder, "collector/Shifts.begin(JI)Z", &[frame, own_index[0]]);
        builder.branch(collects, take, alone);

        builder.block = alone;
        if self.private.allocations > 0 {
            let bytes = self.support.value(&mut builder, "PrivateHeap.bytes()I", &[]);
            let start = builder.value(Op::Machine(Machine::StackBytes), &[bytes], Type::I64);
            self.support.call(&mut builder, "PrivateHeap.begin(J)V", &[start]);
        }
        builder.jump(run, own_index);

        builder.block = take;
        let index = self.support.value(&mut builder, "collector/Shifts.nextIndex(J)I", &[frame]);
        let is_last = builder.compare_zero(Condition::Lt, index);
        builder.branch(is_last, done, taken);

        builder.block = taken;
        let [width, height] = ["width", "height"]
            .map(|name| self.support.value(&mut builder, &format!("collector/Shifts.{name}()I"), &[]));
        let [x, y] = match module.shape {
            Shape::Plane => [BinaryOp::Rem, BinaryOp::Div].map(|op| builder.binary(op, index, width)),
            _ => [index, builder.i32(0)],
        };
        builder.jump(run, &[x, y, width, height]);

        builder.block = run;
        let args = [&builder.function.blocks[run].params[..], parameters].concat();
        builder.effect(Op::Call(module.body), &args);
        builder.branch(collects, take, ended);

        builder.block = ended;
        if self.private.allocations > 0 {
            self.support.call(&mut builder, "PrivateHeap.end()V", &[]);
        }
        builder.jump(done, &[]);

        builder.block = done;
        builder.terminate(Terminator::Return(Default::default()));
        function
    }
}

fn worker_frame(builder: &mut Builder) -> Value {
    builder.value(Op::Machine(Machine::Frame(abi::WORKER_BYTES)), &[], Type::I64)
}
