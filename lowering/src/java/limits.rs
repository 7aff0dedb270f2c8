//! Which of the JDK's code, and of Spark's, may be compiled for a device.
//!
//! Reflection, class loading, locales and security form one cluster of some 16,000 methods, which a single call would
//! bring in whole. So the JDK is closed but for the packages listed here, and these have their ways out cut off.

use crate::Diagnostic;
use crate::diagnostic::method_name;
use ssa::MethodRef;

#[derive(Clone, Copy)]
struct Reason {
    why: &'static str,
    help: &'static str,
}

const fn refuse(why: &'static str, help: &'static str) -> Option<Reason> {
    Some(Reason { why, help })
}

const ALLOW: Option<Reason> = None;
const IO: Option<Reason> = refuse("it does input or output", "do that on the host, and keep the data in a field");
const THREADS: Option<Reason> =
    refuse("it starts, parks or inspects threads", "a kernel is parallel already: give each index its own part");
const WAITING: Option<Reason> =
    refuse("device threads cannot wait or notify", "use synchronized blocks, volatile fields or atomics alone");
const REFLECTION: Option<Reason> =
    refuse("it uses reflection or loads classes", "look it up on the host, and pass the kernel an object or a lambda");
const HOST: Option<Reason> =
    refuse("it needs the host's JVM or operating system", "call it on the host, and keep the result in a field");
const LOCALE: Option<Reason> =
    refuse("it needs locale, charset or time zone data", "call it on the host, and keep the result in a field");
const DIRECT: Option<Reason> = refuse("it uses a direct buffer", "use ByteBuffer.allocate or wrap");
const PROVIDERS: Option<Reason> = refuse("it searches security providers", "name only the algorithm");
const UPDATER: Option<Reason> = refuse(
    "the updater's field is not known here",
    "call it directly on a static final field that newUpdater initialises",
);
const HEX_FLOATS: Option<Reason> =
    refuse("it reads or writes a floating-point number in hexadecimal", "use decimal text, or the number's bits");

/// The first rule that matches `owner.name` decides. A rule that ends in `*` is a prefix; one that names a class
/// covers its nested classes too.
const RULES: &[(&str, Option<Reason>)] = &[
    ("java/lang/Object.wait*", WAITING),
    ("java/lang/Object.notify*", WAITING),
    ("java/lang/Throwable.printStackTrace", IO),
    ("java/lang/Throwable.getStackTrace", HOST),
    ("java/lang/Throwable.getOurStackTrace", HOST),
    ("java/lang/String.intern", HOST),
    ("java/lang/String.decodeWithDecoder", LOCALE),
    ("java/lang/String.encodeWithEncoder", LOCALE),
    ("java/lang/Character.codePointOf", LOCALE),
    ("java/lang/CharacterName", LOCALE),
    ("java/lang/System.lineSeparator", ALLOW),
    ("java/lang/System$1", ALLOW),
    ("java/lang/System$2", ALLOW),
    ("java/lang/System", HOST),
    ("java/lang/Runtime", HOST),
    ("java/lang/Process*", HOST),
    ("java/lang/SecurityManager", HOST),
    ("java/lang/Stack*", HOST),
    ("java/lang/ThreadLocal$ThreadLocalMap", THREADS),
    ("java/lang/ThreadLocal", ALLOW),
    ("java/lang/Thread*", THREADS),
    ("java/lang/ScopedValue", THREADS),
    ("java/lang/IO", IO),
    ("java/lang/Class.asSubclass", ALLOW),
    ("java/lang/Class*", REFLECTION),
    ("java/lang/Module*", REFLECTION),
    ("java/lang/Package", REFLECTION),
    ("java/lang/reflect/Array.newInstance", ALLOW),
    ("java/lang/reflect/*", REFLECTION),
    ("java/lang/invoke/VarHandleByteArrayAsShorts$ArrayHandle.index", ALLOW),
    ("java/lang/invoke/VarHandleByteArrayAsInts$ArrayHandle.index", ALLOW),
    ("java/lang/invoke/VarHandleByteArrayAsLongs$ArrayHandle.index", ALLOW),
    ("java/lang/invoke/*", REFLECTION),
    ("java/lang/constant/*", REFLECTION),
    ("java/lang/ref/Reference.<init>", ALLOW),
    ("java/lang/ref/Reference.reachabilityFence", ALLOW),
    ("java/lang/ref/SoftReference", ALLOW),
    ("java/lang/ref/WeakReference", ALLOW),
    ("java/lang/ref/*", HOST),
    ("java/lang/management/*", HOST),
    ("java/lang/foreign/*", HOST),
    ("java/lang/*", ALLOW),
    ("java/math/*", ALLOW),
    ("java/time/format/DateTimeFormatterBuilder$Text*", LOCALE),
    ("java/time/format/DateTimeFormatterBuilder$ZoneText*", LOCALE),
    ("java/time/format/DateTimeFormatterBuilder$Localized*", LOCALE),
    ("java/time/format/DateTimeFormatterBuilder$WeekBased*", LOCALE),
    ("java/time/format/DateTimeFormatterBuilder$DayPeriod*", LOCALE),
    ("java/time/format/DateTimeFormatterBuilder$Chrono*", LOCALE),
    ("java/time/format/DateTimeFormatterBuilder$PrefixTree", LOCALE),
    ("java/time/format/DateTimeFormatterBuilder$ZoneIdPrinterParser.parse*", LOCALE),
    ("java/time/format/DateTimeFormatterBuilder.getLocalized*", LOCALE),
    ("java/time/format/DateTimeTextProvider", LOCALE),
    ("java/time/format/ZoneName", LOCALE),
    ("java/time/format/DecimalStyle.of*", LOCALE),
    ("java/time/format/DateTimeFormatter$ClassicFormat", LOCALE),
    ("java/time/zone/ZoneRules", ALLOW),
    ("java/time/zone/ZoneOffsetTransition*", ALLOW),
    ("java/time/zone/*", LOCALE),
    ("java/time/Clock", HOST),
    ("java/time/*", ALLOW),
    ("java/util/Locale.getLanguage", ALLOW),
    ("java/util/Locale.getCountry", ALLOW),
    ("java/util/Locale.getScript", ALLOW),
    ("java/util/Locale.getVariant", ALLOW),
    ("java/util/Locale.hasExtensions", ALLOW),
    ("java/util/Locale.getDefault", ALLOW),
    ("java/util/Locale.equals", ALLOW),
    ("java/util/Locale.hashCode", ALLOW),
    ("java/util/Locale", LOCALE),
    ("java/util/Formatter$FormatSpecifier.printDateTime", LOCALE),
    ("java/util/Formatter$FormatSpecifier.hexDouble", HEX_FLOATS),
    ("java/util/Date.toString", LOCALE),
    ("java/util/Arrays.parallelSetAll", ALLOW),
    ("java/util/Arrays.parallel*", THREADS),
    ("java/util/ResourceBundle", LOCALE),
    ("java/util/Calendar", LOCALE),
    ("java/util/GregorianCalendar", LOCALE),
    ("java/util/TimeZone", LOCALE),
    ("java/util/Currency", LOCALE),
    ("java/util/Scanner", IO),
    ("java/util/logging/Logger.isLoggable", ALLOW),
    ("java/util/logging/Logger.getName", ALLOW),
    ("java/util/logging/Logger.getLevel", ALLOW),
    ("java/util/logging/Logger.log", ALLOW),
    ("java/util/logging/Logger.logp", ALLOW),
    ("java/util/logging/Logger.fine*", ALLOW),
    ("java/util/logging/Logger.config", ALLOW),
    ("java/util/logging/Logger.info", ALLOW),
    ("java/util/logging/Logger.warning", ALLOW),
    ("java/util/logging/Logger.severe", ALLOW),
    ("java/util/logging/Logger.entering", ALLOW),
    ("java/util/logging/Logger.exiting", ALLOW),
    ("java/util/logging/Logger.throwing", ALLOW),
    ("java/util/logging/Level.intValue", ALLOW),
    ("java/util/logging/Level.getName", ALLOW),
    ("java/util/logging/Level.toString", ALLOW),
    ("java/util/logging/Level.equals", ALLOW),
    ("java/util/logging/Level.hashCode", ALLOW),
    ("java/util/logging/*", IO),
    ("java/util/jar/*", IO),
    ("java/util/zip/CRC32", ALLOW),
    ("java/util/zip/CRC32C.updateDirectByteBuffer", DIRECT),
    ("java/util/zip/CRC32C", ALLOW),
    ("java/util/zip/Checked*", ALLOW),
    ("java/util/zip/Checksum", ALLOW),
    ("java/util/zip/*", IO),
    ("java/util/prefs/*", IO),
    ("java/util/ServiceLoader", REFLECTION),
    ("java/util/random/RandomGeneratorFactory", REFLECTION),
    ("java/util/WeakHashMap", HOST),
    ("java/util/Timer*", THREADS),
    ("java/util/DualPivotQuicksort$Sorter", THREADS),
    ("java/util/concurrent/atomic/AtomicIntegerFieldUpdater*", UPDATER),
    ("java/util/concurrent/atomic/AtomicLongFieldUpdater*", UPDATER),
    ("java/util/concurrent/atomic/AtomicReferenceFieldUpdater*", UPDATER),
    ("java/util/concurrent/atomic/*", ALLOW),
    ("java/util/concurrent/ConcurrentHashMap", ALLOW),
    ("java/util/concurrent/ConcurrentMap", ALLOW),
    ("java/util/concurrent/ConcurrentLinked*", ALLOW),
    ("java/util/concurrent/ConcurrentSkipList*", ALLOW),
    ("java/util/concurrent/ThreadLocalRandom", ALLOW),
    ("java/util/concurrent/CopyOnWrite*", ALLOW),
    ("java/util/concurrent/Helpers", ALLOW),
    ("java/util/concurrent/TimeUnit", ALLOW),
    ("java/util/concurrent/locks/ReentrantLock.isFair", ALLOW),
    ("java/util/concurrent/locks/ReentrantLock.<init>", ALLOW),
    ("java/util/concurrent/locks/ReentrantLock$Sync.<init>", ALLOW),
    ("java/util/concurrent/locks/ReentrantLock$FairSync.<init>", ALLOW),
    ("java/util/concurrent/locks/ReentrantLock$NonfairSync.<init>", ALLOW),
    ("java/util/concurrent/locks/AbstractQueuedSynchronizer.<init>", ALLOW),
    ("java/util/concurrent/locks/AbstractOwnableSynchronizer.<init>", ALLOW),
    ("java/util/concurrent/*", THREADS),
    ("java/util/*", ALLOW),
    ("jdk/internal/access/SharedSecrets.getJavaLangAccess", ALLOW),
    ("jdk/internal/misc/InternalLock", ALLOW),
    ("jdk/internal/math/FloatingDecimal.parseHexString", HEX_FLOATS),
    ("jdk/internal/math/*", ALLOW),
    ("jdk/internal/util/*", ALLOW),
    ("sun/util/locale/BaseLocale", ALLOW),
    ("sun/util/locale/LocaleExtensions", ALLOW),
    ("java/io/StringReader", ALLOW),
    ("java/io/StringWriter", ALLOW),
    ("java/io/ByteArrayInputStream", ALLOW),
    ("java/io/ByteArrayOutputStream", ALLOW),
    ("java/io/Reader", ALLOW),
    ("java/io/Writer", ALLOW),
    ("java/io/InputStream", ALLOW),
    ("java/io/OutputStream", ALLOW),
    ("java/io/Buffered*", ALLOW),
    ("java/io/CharArray*", ALLOW),
    ("java/io/DataInputStream", ALLOW),
    ("java/io/DataOutputStream", ALLOW),
    ("java/io/Filter*", ALLOW),
    ("java/io/Pushback*", ALLOW),
    ("java/io/InputStreamReader", ALLOW),
    ("java/io/OutputStreamWriter", ALLOW),
    ("java/io/LineNumberReader", ALLOW),
    ("java/io/SequenceInputStream", ALLOW),
    ("java/io/StreamTokenizer", ALLOW),
    ("java/io/PrintWriter", ALLOW),
    ("java/io/*", IO),
    ("java/nio/charset/Charset.name", ALLOW),
    ("java/nio/charset/Charset.toString", ALLOW),
    ("java/nio/charset/Charset.equals", ALLOW),
    ("java/nio/charset/Charset.hashCode", ALLOW),
    ("java/nio/charset/Charset.decode", ALLOW),
    ("java/nio/charset/Charset.encode", ALLOW),
    ("java/nio/charset/CharsetDecoder", ALLOW),
    ("java/nio/charset/CharsetEncoder", ALLOW),
    ("java/nio/charset/CoderResult", ALLOW),
    ("java/nio/charset/CodingErrorAction", ALLOW),
    ("sun/nio/cs/UTF_8", ALLOW),
    ("sun/nio/cs/ISO_8859_1", ALLOW),
    ("sun/nio/cs/US_ASCII", ALLOW),
    ("sun/nio/cs/StreamDecoder", ALLOW),
    ("sun/nio/cs/StreamEncoder", ALLOW),
    ("sun/nio/cs/Surrogate", ALLOW),
    ("sun/nio/cs/ThreadLocalCoders", ALLOW),
    ("java/nio/charset/*", LOCALE),
    ("java/nio/Direct*", DIRECT),
    ("java/nio/Mapped*", DIRECT),
    ("java/nio/Buffer*", ALLOW),
    ("java/nio/Byte*", ALLOW),
    ("java/nio/Char*", ALLOW),
    ("java/nio/Short*", ALLOW),
    ("java/nio/Int*", ALLOW),
    ("java/nio/Long*", ALLOW),
    ("java/nio/Float*", ALLOW),
    ("java/nio/Double*", ALLOW),
    ("java/nio/Heap*", ALLOW),
    ("java/nio/StringCharBuffer", ALLOW),
    ("java/nio/*", IO),
    ("java/net/*", IO),
    ("java/sql/*", IO),
    ("java/text/ParsePosition", ALLOW),
    ("java/text/*", LOCALE),
    ("java/security/MessageDigest.getInstance", PROVIDERS),
    ("java/security/MessageDigest*", ALLOW),
    ("java/security/Digest*", ALLOW),
    ("sun/security/jca/JCAUtil.getTempArraySize", ALLOW),
    ("sun/security/provider/DigestBase", ALLOW),
    ("sun/security/provider/ByteArrayAccess", ALLOW),
    ("sun/security/provider/MD5", ALLOW),
    ("sun/security/provider/SHA", ALLOW),
    ("sun/security/provider/SHA2", ALLOW),
    ("sun/security/provider/SHA5", ALLOW),
    ("java/awt/Color", ALLOW),
    ("java/awt/Dimension", ALLOW),
    ("java/awt/Point", ALLOW),
    ("java/awt/Rectangle", ALLOW),
    ("java/awt/geom/*", ALLOW),
    ("jdk/internal/reflect/*", REFLECTION),
];

const SPARK: Option<Reason> = refuse("it needs Spark's own machinery", "do that in an ordinary map, before or after");

/// Each of these leads to all of Spark. A `Row` reaches the last two, on a null value and through its internal kinds.
const SPARK_RULES: &[(&str, Option<Reason>)] = &[
    ("broadcast/", refuse("it fetches data through Spark", "use mapWith or reduceWith, which pass the value")),
    ("Spark", SPARK),
    ("TaskContext", SPARK),
    ("rdd/", SPARK),
    ("sql/errors/", SPARK),
    ("sql/execution/", SPARK),
];

/// Why a method that is not the JDK's is not compiled, if it is not.
pub fn library_refusal(method: MethodRef) -> Option<Diagnostic> {
    let class = method.owner.as_str().strip_prefix("org/apache/spark/")?;
    let reason = SPARK_RULES.iter().find(|(prefix, _)| class.starts_with(prefix))?.1?;
    Some(cannot_run(method, reason.why).with_help(reason.help))
}

/// Why a method of the JDK is not compiled, if it is not. An exception's own methods are, in whatever package.
pub fn refusal(method: MethodRef, is_exception: bool) -> Option<Diagnostic> {
    let member = format!("{}.{}", method.owner, method.name);
    let matches = |rule: &str| match rule.strip_suffix('*') {
        Some(prefix) => member.starts_with(prefix),
        None => member.strip_prefix(rule).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '$'])),
    };
    let applies = |rule: &str| matches(rule) && (!is_exception || rule.contains('.'));
    let otherwise = if is_exception { ALLOW } else { HOST };
    let reason = RULES.iter().find(|(rule, _)| applies(rule)).map_or(otherwise, |(_, reason)| *reason)?;
    Some(cannot_run(method, reason.why).with_help(reason.help))
}

pub fn cannot_run(method: MethodRef, why: &str) -> Diagnostic {
    Diagnostic::new(format!("{} cannot run on a device: {why}", method_name(method)))
}
