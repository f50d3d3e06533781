// A pass plugin that calls XeGPU's layout functions for `xeprove conform --native`.
//
// The module's attribute `xeprove.calls` lists the calls. Each is an array of its limit in microseconds of CPU
// time, a hook's name, its layouts as strings and its other arguments as `array<i64>`. The pass prints
// a line for each: its position, a space, and the answer in JSON.
//
// The functions abort, divide by zero and read out of bounds on valid layouts. So a forked worker makes the
// calls, and its death is an answer. The module's `xeprove.fill` is the byte that unused memory is filled
// with, and under `xeprove.isolate` each call gets a worker of its own.
#include "llvm/Config/abi-breaking.h"
#if !LLVM_ENABLE_ABI_BREAKING_CHECKS
#define NDEBUG
#endif

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/XeGPU/IR/XeGPU.h"
#include "mlir/Dialect/XeGPU/Transforms/XeGPULayoutImpl.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/Support/ErrorHandling.h"

#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

using namespace mlir;

namespace {

using Layout = xegpu::DistributeLayoutAttr;
using Numbers = SmallVector<int64_t>;

// How many characters of a message are kept.
constexpr size_t maxSaid = 1000;

std::string json(bool value) { return value ? "true" : "false"; }
std::string json(int64_t value) { return std::to_string(value); }
std::string json(int32_t value) { return std::to_string(value); }
std::string json(Value value) {
  std::optional<int64_t> folded = getConstantIntValue(value);
  return folded ? json(*folded) : "null";
}
template <typename T> std::string json(ArrayRef<T> items);
template <typename T, unsigned N> std::string json(const SmallVector<T, N> &items) {
  return json(ArrayRef<T>(items));
}
template <typename T> std::string json(const FailureOr<T> &value) { return failed(value) ? "null" : json(*value); }
template <typename T> std::string json(ArrayRef<T> items) {
  std::string text;
  for (const T &item : items)
    text += (text.empty() ? "" : ",") + json(item);
  return "[" + text + "]";
}

// The six fields of the root, and then the dims of each slice, innermost first.
std::string json(Layout layout) {
  std::string slices, fields;
  while (auto slice = dyn_cast_if_present<xegpu::SliceAttr>(layout)) {
    slices = "," + json(slice.getDims().asArrayRef()) + slices;
    layout = slice.getParent();
  }
  if (!layout)
    return "null";
  auto root = cast<xegpu::LayoutAttr>(layout);
  for (DenseI32ArrayAttr field : {root.getSgLayout(), root.getSgData(), root.getInstData(),
                                  root.getLaneLayout(), root.getLaneData(), root.getOrder()})
    fields += (fields.empty() ? "" : ",") + (field ? json(field.asArrayRef()) : "[]");
  return "[" + fields + slices + "]";
}

// Upstream's functions come and go. One that these headers lack costs its own answers, and not the build.
template <typename Function> std::string ifDeclared(Function function, Layout layout) {
  if constexpr (std::is_invocable_v<Function, Layout>)
    return function(layout);
  else
    return "\"missing\"";
}
#define ANSWER(expression)                                                                                     \
  ifDeclared([&](auto layout) -> decltype(json(expression)) { return json(expression); }, layouts[0])

std::string answer(ArrayAttr call) {
  MLIRContext *context = call.getContext();
  StringRef hook = cast<StringAttr>(call[1]);
  SmallVector<Layout> layouts;
  SmallVector<Numbers> lists;
  for (Attribute argument : call.getValue().drop_front(2)) {
    if (auto text = dyn_cast<StringAttr>(argument))
      layouts.push_back(dyn_cast_if_present<Layout>(parseAttribute(text, context)));
    else
      lists.emplace_back(cast<DenseI64ArrayAttr>(argument).asArrayRef());
  }
  bool verifies = !llvm::is_contained(layouts, Layout());
  if (hook == "accepts_missing_data")
    return json(verifies);
  if (!verifies)
    return hook == "accepts" ? "false" : "\"refused\"";

  // With a constant id, the builder folds each op of the dynamic path as it is made.
  Block block;
  OpBuilder builder(context);
  builder.setInsertionPointToEnd(&block);
  Location place = builder.getUnknownLoc();
  auto constant = [&](int64_t id) -> Value { return arith::ConstantIndexOp::create(builder, place, id); };
  auto level = layouts[0].isForWorkgroup() ? xegpu::LayoutKind::Subgroup : xegpu::LayoutKind::Lane;

  if (hook == "flatten")
    return json(Layout(cast<xegpu::SliceAttr>(layouts[0]).flatten()));
  if (hook == "delinearize")
    return ANSWER(layout.delinearizeId(builder, place, constant(lists[0][0])));
  if (hook == "accepts")
    return ANSWER(layout.isDistributable(lists[0]));
  if (hook == "dynamic_coords" || hook == "static_coords") {
    std::string text;
    for (int64_t id : lists[1]) {
      std::string starts = hook == "static_coords"
                               ? ANSWER(layout.computeStaticDistributedCoords(id, lists[0]))
                               : ANSWER(layout.computeDistributedCoords(builder, place, constant(id), lists[0]));
      if (starts[0] != '[')
        return starts;
      text += (text.empty() ? "" : ",") + starts;
    }
    return "[" + text + "]";
  }
  if (hook == "compatible")
    return ANSWER(layout.isCompatibleWith(layouts[1], lists[0], level));
  if (hook == "is_transpose")
    return ANSWER(layout.isTransposeOf(layouts[1], lists[0], level));
  if (hook == "transpose_dims")
    return ANSWER(layout.transposeDims(lists[0]));
  if (hook == "drop_dims")
    return ANSWER(layout.dropDims(lists[0]));
  if (hook == "collapse_dims")
    return ANSWER(layout.collapseDims(lists[0]));
  if (hook == "expand_dim")
    return ANSWER(layout.expandDim(lists[0][0], lists[1]));
  if (hook == "infer_transpose")
    return ANSWER(inferTransposeSourceLayout(layout, lists[0]));
  if (hook == "infer_broadcast")
    return ANSWER(inferBroadcastSourceLayout(layout, lists[0], lists[1]));
  if (hook == "infer_reduction")
    return ANSWER(inferMultiReductionSourceLayout(layout, lists[0]));
  if (hook == "infer_shape_cast")
    return ANSWER(inferShapeCastSourceLayout(layout, lists[0], lists[1]));
  if (hook == "infer_bitcast")
    return ANSWER(inferBitCastSourceLayout(layout, lists[0][0], lists[1][0]));
  return "\"missing\"";
}

void print(size_t position, const std::string &answer) {
  if (printf("%zu %s\n", position, answer.c_str()) < 0 || fflush(stdout))
    raise(SIGKILL);
}

std::string crash(int signal, StringRef said) {
  std::string text;
  for (char each : said.take_front(maxSaid))
    text += each < ' ' || each > '~' || each == '"' || each == '\\' ? '\'' : each;
  return "{\"signal\":" + json(signal) + ",\"said\":\"" + text + "\"}";
}

// A fatal error damages nothing, so the worker goes on, which is much quicker than a new one.
jmp_buf afterFatalError;
void onFatalError(void *position, const char *reason, bool) {
  print(*static_cast<size_t *>(position), crash(SIGABRT, std::string("LLVM ERROR: ") + reason));
  longjmp(afterFatalError, 1);
}

// An answer that is made of uninitialised memory then changes with the fill.
LLVM_ATTRIBUTE_NOINLINE void fillStack(int fill) {
  char stack[1 << 14];
  memset(stack, fill, sizeof stack);
  asm volatile("" : : "r"(stack) : "memory");
}

// Answers the calls from `*next` up to `end`, and counts `*next` up as it goes.
[[noreturn]] void work(ArrayAttr calls, volatile size_t *next, size_t end, int fill) {
  // LLVM's handlers would spend their time on a stack trace.
  for (int number : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGTERM, SIGINT, SIGHUP, SIGPIPE})
    signal(number, SIG_DFL);
#ifdef __GLIBC__
  mallopt(M_PERTURB, fill);
#endif
  calls.getContext()->getDiagEngine().registerHandler([](Diagnostic &) {});
  llvm::install_fatal_error_handler(onFatalError, const_cast<size_t *>(next));
  for (; *next < end; *next = *next + 1) {
    auto call = cast<ArrayAttr>(calls[*next]);
    long limit = cast<IntegerAttr>(call[0]).getInt();
    itimerval timer{{0, 0}, {limit / 1000000, int(limit % 1000000)}};
    setitimer(ITIMER_PROF, &timer, nullptr);
    fillStack(fill);
    if (!setjmp(afterFatalError))
      print(*next, answer(call));
  }
  _exit(0);
}

// The last line that comes through the pipe.
std::string lastLine(int pipe) {
  std::string last, line;
  char buffer[4096];
  for (ssize_t count; (count = read(pipe, buffer, sizeof buffer)) > 0;) {
    for (char each : StringRef(buffer, count)) {
      if (each == '\n' && !line.empty())
        last = std::exchange(line, "");
      else if (each != '\n' && line.size() < maxSaid)
        line += each;
    }
  }
  return line.empty() ? last : line;
}

struct CallsPass : PassWrapper<CallsPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CallsPass)

  StringRef getArgument() const override { return "xeprove-calls"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<xegpu::XeGPUDialect, arith::ArithDialect>();
  }

  void runOnOperation() override {
    auto calls = getOperation()->getAttrOfType<ArrayAttr>("xeprove.calls");
    int fill = getOperation()->getAttrOfType<IntegerAttr>("xeprove.fill").getInt();
    bool isolate = getOperation()->hasAttr("xeprove.isolate");
    void *shared = mmap(nullptr, sizeof(size_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
      return stop("mmap");
    auto *next = static_cast<volatile size_t *>(shared);
    while (*next < calls.size()) {
      size_t first = *next;
      int errors[2], status;
      pid_t worker = pipe(errors) ? -1 : fork();
      if (worker < 0)
        return stop("fork");
      if (worker == 0) {
        dup2(errors[1], STDERR_FILENO);
        work(calls, next, isolate ? first + 1 : calls.size(), fill);
      }
      close(errors[1]);
      std::string said = lastLine(errors[0]);
      close(errors[0]);
      if (waitpid(worker, &status, 0) < 0)
        return stop("waitpid");
      if (status == 0 && *next > first)
        continue;
      int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
      // Damaged memory, or a hang, may be the work of an earlier call, so a fresh worker makes this one again.
      bool isDamage = number == SIGSEGV || number == SIGBUS || number == SIGPROF;
      if (isDamage && *next > first)
        continue;
      print(*next, crash(number, said));
      *next = *next + 1;
    }
    // The module is of no interest, so mlir-opt is spared printing it.
    _exit(0);
  }

  void stop(const char *step) {
    getOperation()->emitError() << step << " failed: " << strerror(errno);
    signalPassFailure();
  }
};

} // namespace

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "xeprove", "1", [] { PassRegistration<CallsPass>(); }};
}
