use kernel_image::*;

const CHECKSUM_AT: usize = 12;

fn kernel(name: &str) -> Kernel {
    let field = FieldUse {
        owner: 0,
        name: "größe".into(),
        descriptor: "[F".into(),
        offset: 16,
        read: true,
        written: false,
        sharing: 1,
        array_use: Some(0),
    };
    let lambda = Lambda {
        holder: "a.Main".into(),
        factory: "([F)Ldev/sassafras/IndexKernel;".into(),
        method_name: "run".into(),
        erased_descriptor: "(I)V".into(),
        instantiated_descriptor: "(I)V".into(),
        target_kind: 6,
        target_owner: "a.Main".into(),
        target_name: name.into(),
        target_descriptor: "([FI)V".into(),
        serializable: false,
        marker_interfaces: vec!["a.Marker".into()],
        bridge_descriptors: vec![],
    };
    let traces = Traces {
        frames: vec![Frame {
            class: "a.Main".into(),
            method: name.into(),
            file: None,
            line: Some(70_000),
            caller: None,
        }],
        sites: vec![Site { frame: Some(0), function: 0 }],
        functions: vec![Callers { bits: 1, callers: vec![0] }],
    };
    Kernel {
        name: name.into(),
        operation: Operation::ForEachIndex,
        subjects: vec![1],
        mixed_holder: None,
        companions: Vec::new(),
        form: Vec::new(),
        footprint: Default::default(),
        types: vec![Type::Named { name: "[F".into() }, Type::Lambda { lambda }],
        tested_types: vec![0],
        type_row_bytes: 24,
        closed_types: vec![ClosedType { base: 0, known: vec![1] }],
        open_types: vec![],
        instance_sizes: vec![InstanceSize { ty: 1, bytes: 24 }],
        initialized: vec![],
        slots: vec![
            Slot::Argument { role: Role::Kernel, array_use: None },
            Slot::Static { field: field.clone() },
            Slot::String { value: vec![0x41, 0xd800] },
            Slot::Class { ty: 0 },
            Slot::ClassTable,
            Slot::TypeId { ty: 1 },
        ],
        fields: vec![field],
        array_uses: vec![ArrayUse { read: true, written: true, sharing: 1, elements: None }],
        uses_monitors: false,
        strict: false,
        observed_types: vec![ObservedType { name: "java.lang.Class".into(), exact: true }],
        variants: vec![Variant {
            separate_arrays: true,
            native_order: false,
            mapping: Default::default(),
            block_schedules: Vec::new(),
            shape: Shape::Line,
            parameters: vec![Parameter { slot: 0, fields: vec![0], length: true, rows: kernel_image::RowFact::Stride }],
            allocates: false,
            collects: false,
            has_private_heap: false,
            recursive: true,
            heap_frames: false,
            may_hand_back: false,
            blocks: Default::default(),
            traces,
            entry: "entry".into(),
            ptx: "// long enough for several of the decoder's buffers\n".repeat(100),
            cpu_object: (0..5000).map(|index| index as u8).collect(),
        }],
        messages: vec!["it opens a file".into()],
        omissions: Vec::new(),
        dependencies: vec![Dependency {
            class: "a.Main".into(),
            members: vec!["f()V".into()],
            declarations: u64::MAX,
            options: 0,
            methods: vec![MethodCode { method: "f()V".into(), instructions: 2, whole: 3 }],
            exact_statics: vec![ExactStatic { field: "S".into(), descriptor: "La/S;".into(), class: "a.T".into() }],
        }],
        assumptions: vec![Assumption { class: "a.Main".into(), field: "N".into(), value: i64::MIN }],
    }
}

fn image() -> Image {
    Image { holder: "a.Main".into(), kernels: vec![kernel("first"), kernel("second")] }
}

#[test]
fn an_image_comes_back_equal() {
    assert_eq!(Image::from_bytes(&image().to_bytes()), Ok(image()));
}

#[test]
fn single_kernels_can_be_chosen_and_read() {
    let bytes = image().to_bytes();
    let stored = StoredImage::open(&bytes).unwrap();
    let second = kernel("second");
    assert_eq!(stored.contents().entries[1].subjects, second.types[1..]);
    assert_eq!(stored.kernel(1), Ok(second));
    assert_eq!(stored.kernel(2), Err(ImageError::NoSuchKernel(2)));
}

#[test]
fn each_class_has_its_own_resource() {
    assert_eq!(resource_name("a.Main$Inner"), "META-INF/sassafras/a.Main$Inner.kernels");
}

#[test]
fn every_prefix_is_truncated() {
    let bytes = image().to_bytes();
    for length in 0..bytes.len() {
        assert_eq!(Image::from_bytes(&bytes[..length]), Err(ImageError::Truncated), "{length} bytes");
    }
}

#[test]
fn other_files_and_other_versions_are_named() {
    assert_eq!(Image::from_bytes(b"PK\x03\x04 and so on"), Err(ImageError::NotAnImage));
    let mut bytes = image().to_bytes();
    bytes[8] += 1;
    assert_eq!(Image::from_bytes(&bytes), Err(ImageError::Newer(FORMAT_VERSION + 1)));
    bytes[8] = 1;
    assert_eq!(Image::from_bytes(&bytes), Err(ImageError::Older(1)));
}

#[test]
fn every_changed_or_added_byte_is_noticed() {
    let mut bytes = image().to_bytes();
    for at in 0..bytes.len() {
        bytes[at] ^= 0x10;
        assert!(Image::from_bytes(&bytes).is_err(), "byte {at}");
        bytes[at] ^= 0x10;
    }
    bytes.push(0);
    assert!(matches!(Image::from_bytes(&bytes), Err(ImageError::Corrupt(_))));
}

#[test]
fn damage_under_a_valid_checksum_never_panics() {
    let original = image().to_bytes();
    let mut state = 1u64;
    let mut random = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize
    };
    let mut refused = 0;
    for _ in 0..3000 {
        let mut bytes = original.clone();
        for _ in 0..3 {
            // The structure is at the start, before the first kernel's code.
            bytes[24 + random() % 2000] = random() as u8;
        }
        let checksum = crc32fast::hash(&bytes[CHECKSUM_AT + 4..]);
        bytes[CHECKSUM_AT..CHECKSUM_AT + 4].copy_from_slice(&checksum.to_le_bytes());
        match Image::from_bytes(&bytes) {
            Err(ImageError::Corrupt(cause)) if !cause.contains("checksum") => refused += 1,
            outcome => assert!(outcome.is_ok(), "{outcome:?}"),
        }
    }
    assert!(refused > 1500, "only {refused} were refused");
}
