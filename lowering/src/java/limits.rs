//! What a device cannot do. All other code runs there, whatever its package.
//!
//! It cannot call a native method that has no substitute, or look into an object that the JVM manages. The JDK reaches
//! those through a cluster of some 16,000 methods, which a single call would bring in whole. So the [`ENTRANCES`] to
//! that cluster are refused too, which also gives a message that names what the program asked for.

use crate::Diagnostic;
use crate::diagnostic::method_name;
use ssa::{FieldRef, MethodRef, TypeName};

use super::hierarchy::Hierarchy;
use super::runtime::{CLASS, THROWABLE};

#[derive(Clone, Copy)]
struct Reason {
    why: &'static str,
    help: &'static str,
}

const IO: Reason = Reason { why: "it does input or output", help: "do that on the host, and keep the data in a field" };
const THREADS: Reason = Reason {
    why: "it starts, parks or inspects threads",
    help: "a kernel is parallel already: give each index its own part",
};
const WAITING: Reason = Reason {
    why: "device threads cannot wait or notify",
    help: "use locks, latches, volatile fields or atomics alone",
};
const REFLECTION: Reason = Reason {
    why: "it uses reflection or loads classes",
    help: "look it up on the host, and pass the kernel an object or a lambda",
};
const HOST: Reason = Reason {
    why: "it needs the host's JVM or operating system",
    help: "call it on the host, and keep the result in a field",
};
const LOCALE: Reason = Reason {
    why: "it needs locale, charset or time zone data",
    help: "call it on the host, and keep the result in a field",
};
const OFF_HEAP: Reason = Reason {
    why: "it makes or frees a direct buffer, or other memory outside the heap",
    help: "do that on the host, or use an array or ByteBuffer.allocate",
};
const PROVIDERS: Reason = Reason {
    why: "it searches security providers",
    help: "name only a digest's algorithm, or make the object on the host",
};
const NATIVE: Reason = Reason { why: "it is a native method", help: "call it on the host, or write it in Java" };
const HEX_FLOATS: Reason = Reason {
    why: "it reads or writes a floating-point number in hexadecimal",
    help: "use decimal text, or the number's bits",
};

/// Classes, and the names of their methods. A substitute for one of those still runs.
const ENTRANCES: &[(&str, &str, Reason)] = &[
    ("java/io/File", "can* create* delete* exists getCanonical* get*Space isDirectory isFile isHidden", IO),
    ("java/io/File", "lastModified length list* mkdir* renameTo set* toPath toURI", IO),
    ("java/io/FileInputStream java/io/FileOutputStream java/io/RandomAccessFile java/io/Console", "*", IO),
    ("java/nio/file/Files java/nio/file/FileSystems java/nio/channels/FileChannel", "*", IO),
    ("java/nio/channels/spi/SelectorProvider java/net/Socket java/net/ServerSocket java/net/DatagramSocket", "*", IO),
    ("java/net/URL", "open* getContent getURLStreamHandler", IO),
    ("java/net/InetAddress", "getAllByName* getLocalHost getHostName getCanonicalHostName isReachable", IO),
    ("java/net/http/HttpClient java/sql/DriverManager java/util/prefs/Preferences javax/imageio/ImageIO", "*", IO),
    ("java/util/zip/ZipFile java/util/logging/LogManager java/util/logging/LogRecord", "*", IO),
    ("java/util/logging/Logger", "doLog getLogger getGlobal getAnonymousLogger", IO),
    ("java/lang/System", "getLogger console", IO),
    ("jdk/internal/logger/LazyLoggers sun/util/logging/PlatformLogger java/io/PrintStream", "*", IO),
    ("java/lang/Throwable", "printStackTrace", IO),
    ("java/lang/Throwable", "getStackTrace getOurStackTrace", HOST),
    ("java/lang/System", "getenv *Property *Properties exit load*", HOST),
    ("java/lang/Runtime java/lang/ProcessBuilder java/lang/SecurityManager java/lang/StackWalker", "*", HOST),
    ("java/lang/management/ManagementFactory java/lang/ref/Cleaner java/security/AccessController", "*", HOST),
    ("java/awt/Toolkit java/awt/GraphicsEnvironment java/awt/EventQueue java/awt/Font sun/java2d/cmm/*", "*", HOST),
    (
        "java/awt/Component java/awt/Container java/awt/Window java/awt/Frame javax/swing/J* sun/awt/AppContext",
        "*",
        HOST,
    ),
    ("javax/swing/UIManager javax/swing/SwingUtilities", "*", HOST),
    ("java/lang/Object", "wait* notify*", WAITING),
    ("java/util/concurrent/locks/AbstractQueuedSynchronizer$ConditionObject", "await* doSignal", WAITING),
    ("java/util/concurrent/locks/AbstractQueuedLongSynchronizer$ConditionObject", "await* doSignal", WAITING),
    ("java/lang/Thread java/lang/ThreadGroup java/util/concurrent/locks/LockSupport java/util/Timer", "*", THREADS),
    ("java/util/concurrent/ForkJoinPool java/util/concurrent/ThreadPoolExecutor", "*", THREADS),
    ("java/util/concurrent/ForkJoinTask java/util/concurrent/CountedCompleter", "*", THREADS),
    // A device keeps who holds a lock apart from the state that these read.
    ("java/util/concurrent/locks/ReentrantLock$Sync", "getOwner isLocked", THREADS),
    ("java/util/concurrent/locks/ReentrantReadWriteLock$Sync", "get* isWriteLocked", THREADS),
    ("java/lang/ClassLoader java/lang/Module java/util/ServiceLoader", "*", REFLECTION),
    ("java/lang/Class", "forName get*Field* get*Method* get*Constructor* get*Annotation* getGeneric*", REFLECTION),
    ("java/lang/Class", "getRecordComponents getResource* getTypeParameters newInstance", REFLECTION),
    ("java/lang/invoke/MethodHandles java/lang/invoke/MethodHandles$Lookup", "*", REFLECTION),
    ("java/lang/invoke/MethodType java/lang/reflect/Proxy java/io/Object*putStream javax/xml/*Finder", "*", REFLECTION),
    ("java/lang/reflect/Method java/lang/reflect/Constructor java/lang/reflect/Field", "*", REFLECTION),
    ("java/util/random/RandomGeneratorFactory", "*", REFLECTION),
    ("java/security/Security sun/security/jca/Providers sun/security/jca/GetInstance", "*", PROVIDERS),
    ("java/security/MessageDigest java/security/SecureRandom javax/crypto/*", "getInstance*", PROVIDERS),
    ("java/util/ResourceBundle", "getBundle*", LOCALE),
    ("sun/util/locale/provider/* sun/util/cldr/* sun/util/resources/*", "*", LOCALE),
    (
        "java/time/format/DateTimeTextProvider java/time/zone/ZoneRulesProvider sun/util/calendar/ZoneInfoFile",
        "*",
        LOCALE,
    ),
    ("java/time/format/*$WeekBased* java/time/format/*$DayPeriod* java/time/format/*$Localized*", "*", LOCALE),
    ("java/time/format/DateTimeFormatterBuilder$Zone*", "parse getTree getDisplayName", LOCALE),
    ("java/time/chrono/AbstractChronology", "initCache of*", LOCALE),
    ("java/time/format/DecimalStyle java/util/Calendar", "create*", LOCALE),
    (
        "java/text/*FormatSymbols java/text/NumberFormat java/text/Collator java/text/BreakIterator",
        "get*Instance*",
        LOCALE,
    ),
    ("java/util/TimeZone", "setDefaultZone getTimeZone getDisplayName*", LOCALE),
    ("java/util/Locale", "getDisplay* initDefault", LOCALE),
    ("java/util/regex/Pattern java/util/regex/Pattern$NFCCharProperty", "normalize* match", LOCALE),
    ("java/util/Currency", "getInstance", LOCALE),
    ("java/util/Formatter$FormatSpecifier", "printDateTime", LOCALE),
    ("java/nio/charset/Charset", "lookup* availableCharsets", LOCALE),
    ("java/lang/CharacterName", "*", LOCALE),
    ("java/lang/String", "decodeWithDecoder encodeWithEncoder", LOCALE),
    ("java/nio/ByteBuffer java/nio/Bits", "allocateDirect reserveMemory", OFF_HEAP),
    ("java/lang/foreign/Arena jdk/internal/foreign/ArenaImpl", "of* global alloc* close", OFF_HEAP),
    // A device thread is not the one that the session knows.
    ("jdk/internal/foreign/*Session*", "checkValidState* acquire0 release0", HOST),
    ("java/nio/MappedByteBuffer jdk/internal/foreign/MappedMemorySegmentImpl", "force *load isLoaded", IO),
    ("jdk/internal/math/FloatingDecimal", "parseHexString", HEX_FLOATS),
    ("java/util/Formatter$FormatSpecifier", "hexDouble", HEX_FLOATS),
];

/// Classes whose instances' fields the JVM itself reads or writes, so that a copy would be wrong.
const MANAGED: [(&str, Reason); 7] = [
    ("java/lang/Thread", THREADS),
    ("java/lang/ThreadGroup", THREADS),
    ("java/lang/ClassLoader", REFLECTION),
    ("java/lang/Module", REFLECTION),
    ("java/lang/reflect/AccessibleObject", REFLECTION),
    ("java/lang/StackWalker$StackFrame", HOST),
    ("java/lang/ref/Reference", HOST),
];

/// Why a method of the JDK is not compiled, if it is an entrance.
pub fn refusal(method: MethodRef) -> Option<Diagnostic> {
    let is_among = |patterns: &str, name| patterns.split(' ').any(|pattern| matches(pattern, name));
    let (.., reason) = ENTRANCES.iter().find(|(classes, names, _)| {
        is_among(classes, method.owner.as_str()) && is_among(names, method.name.as_str())
    })?;
    Some(because(method, *reason))
}

/// A member that makes the classes which lie behind an entrance, such as `ImageIO.read`, where no analysis sees them.
pub fn maker_behind(method: MethodRef) -> Option<MethodRef> {
    const IMAGE: &str = "java/awt/image/BufferedImage";
    (method.owner.as_str() == IMAGE || method.descriptor.contains(IMAGE))
        .then(|| MethodRef::new(IMAGE, "<init>", "(III)V"))
}

/// For a native method that has no substitute.
pub fn native_refusal(method: MethodRef) -> Diagnostic {
    let reason = match (method.owner.package(), method.owner.as_str()) {
        ("java/lang/invoke" | "java/lang/reflect" | "jdk/internal/reflect", _) | (_, "java/lang/Class") => REFLECTION,
        ("java/io" | "java/net" | "sun/nio/ch" | "sun/nio/fs", _) => IO,
        ("java/lang" | "java/lang/ref" | "jdk/internal/misc", _) => HOST,
        _ => NATIVE,
    };
    because(method, reason)
}

/// Why a method cannot use a field, if the JVM manages that. `ClassFacts` is the run time's side of this.
pub fn field_refusal(hierarchy: &Hierarchy, user: MethodRef, field: FieldRef) -> Option<Diagnostic> {
    let is_a = |class| hierarchy.is_subtype(field.owner, TypeName::new(class));
    let class = hierarchy.class(field.owner).ok().filter(|class| class.source == frontend_jvm::Source::Jdk)?;
    let reason = match field.owner.package() {
        _ if field.owner == *CLASS && !class.declared_instance_fields().contains(&field) => REFLECTION,
        // A reference that a kernel makes is filled in before the JVM sees it.
        _ if is_a("java/lang/ref/Reference") && (field.name == "referent" || user.name == "<init>") => return None,
        package if is_a("java/lang/ref/Reference") && package != "java/lang/ref" => return None,
        _ if is_a("java/lang/invoke/VarHandle") && field.reference_type().is_none_or(|ty| ty == *CLASS)
            || is_a(THROWABLE.as_str()) =>
        {
            return None;
        }
        "java/lang/invoke" => REFLECTION,
        "jdk/internal/vm" => HOST,
        _ => MANAGED.iter().find(|(class, _)| is_a(class))?.1,
    };
    Some(because(user, reason))
}

/// Each `*` stands for any text.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    name.strip_prefix(start)
        .is_some_and(|name| rest.is_empty() || name.char_indices().any(|(skipped, _)| matches(rest, &name[skipped..])))
}

fn because(method: MethodRef, Reason { why, help }: Reason) -> Diagnostic {
    cannot_run(method, why).with_help(help)
}

pub fn cannot_run(method: MethodRef, why: &str) -> Diagnostic {
    Diagnostic::new(format!("{} cannot run on a device: {why}", method_name(method)))
}
