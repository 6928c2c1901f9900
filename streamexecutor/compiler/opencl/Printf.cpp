#include "compiler/opencl/Printf.h"

#include "compiler/opencl/Builtins.h"
#include "compiler/opencl/text/Spelling.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace streamexecutor::compiler::opencl {
namespace {

class FormatRewriter {
public:
  FormatRewriter(CallInst &call, bool hasDoubles)
      : ir_(&call), given_(drop_begin(call.args())), hasDoubles_(hasDoubles) {}

  /// Gives what it cannot print, or nothing.
  std::string run(StringRef rest) {
    while (!rest.empty()) {
      const std::size_t plain = std::min(rest.starts_with("%%") ? 2 : rest.find('%'), rest.size());
      format_ += rest.take_front(plain);
      rest = rest.drop_front(plain);
      if (plain != 0)
        continue;
      const StringRef conversion = rest.take_front(
          std::min(rest.find_first_not_of("-+ #.*0123456789hljzt", 1), rest.size()) + 1);
      rest = rest.drop_front(conversion.size());
      if (!addConversion(conversion))
        return ("'" + conversion + "' in printf" +
                (conversion.contains('*') ? ", unless the * stands for a constant"
                                          : " with this argument"))
            .str();
    }
    flush();
    return "";
  }

private:
  Value *takeArgument() { return taken_ < given_.size() ? given_[taken_++] : nullptr; }

  void flush() {
    if (!format_.empty())
      emitBuiltin(ir_, "printf(" + quote(format_) + list_ + ")", ir_.getVoidTy(), arguments_,
                  Effects::Memory);
    format_ = list_ = "";
    arguments_.clear();
  }

  /// Counts from zero up to `limit`, or until `body` gives false. Gives where it stopped.
  Value *emitLoop(Value *limit, function_ref<Value *(Value *index)> body) {
    BasicBlock *before = ir_.GetInsertBlock(),
               *after = before->splitBasicBlock(ir_.GetInsertPoint());
    BasicBlock *test = addBlock(ir_, "test"), *turn = addBlock(ir_, "turn");
    before->getTerminator()->setSuccessor(0, test);
    ir_.SetInsertPoint(test);
    PHINode *index = ir_.CreatePHI(limit->getType(), 2);
    ir_.CreateCondBr(ir_.CreateICmpSLT(index, limit), turn, after);
    ir_.SetInsertPoint(turn);
    index->addIncoming(ir_.getInt32(0), before);
    index->addIncoming(ir_.CreateAdd(index, ir_.getInt32(1)), turn);
    ir_.CreateCondBr(body(index), test, after);
    ir_.SetInsertPoint(after, after->begin());
    return index;
  }

  /// OpenCL's %s takes only a literal. A negative width puts the spaces last.
  void printByCharacter(Value *text, int width, int precision) {
    flush();
    const auto read = [&](Value *index) {
      return ir_.CreateLoad(ir_.getInt8Ty(), ir_.CreatePtrAdd(text, index));
    };
    const auto print = [&](Value *count, bool isText) {
      emitLoop(count, [&](Value *index) {
        add("%c", isText ? static_cast<Value *>(read(index)) : ir_.getInt8(' '));
        flush();
        return ir_.getTrue();
      });
    };
    Value *length = emitLoop(ir_.getInt32(precision),
                             [&](Value *index) { return ir_.CreateIsNotNull(read(index)); });
    if (width > 0)
      print(ir_.CreateSub(ir_.getInt32(width), length), false);
    print(length, true);
    if (width < 0)
      print(ir_.CreateSub(ir_.getInt32(-width), length), false);
  }

  void add(const Twine &conversion, Value *value, StringRef cast = "") {
    format_ += conversion.str();
    list_ += (", " + cast + "$" + Twine(arguments_.size())).str();
    arguments_.push_back(value);
  }

  /// The flags, width and precision, with a number for each star.
  std::optional<std::string> readLayout(StringRef given) {
    std::string layout;
    for (const char c : given) {
      const auto *number = c == '*' ? dyn_cast_or_null<ConstantInt>(takeArgument()) : nullptr;
      if (c != '*')
        layout += c;
      else if (!number)
        return std::nullopt;
      else if (number->isNegative() && layout.ends_with('.'))
        layout.pop_back();
      else
        layout += std::to_string(number->getSExtValue());
    }
    return layout;
  }

  bool addConversion(StringRef conversion) {
    const StringRef letter = conversion.take_back(), start = conversion.drop_back().rtrim("hljzt");
    const StringRef length = conversion.drop_back().drop_front(start.size());
    const std::optional<std::string> layout = readLayout(start);
    Value *value = takeArgument();
    if (!layout || !value)
      return false;
    if (value->getType()->isPointerTy() && letter != "s")
      value = ir_.CreatePtrToInt(value, ir_.getInt64Ty());
    const Type *type = value->getType();
    if (StringRef("diouxXc").contains(letter) && type->isIntegerTy()) {
      const bool isLong = !length.empty() && length[0] != 'h' && letter != "c";
      const bool isSigned = StringRef("dic").contains(letter);
      const unsigned bits = isLong ? 64 : length == "hh" ? 8 : length == "h" ? 16 : 32;
      value = ir_.CreateIntCast(value, ir_.getIntNTy(bits), isSigned);
      add(*layout + (isLong ? "l" : "") + letter,
          ir_.CreateIntCast(value, ir_.getIntNTy(std::max(bits, 32U)), isSigned),
          !isSigned ? ""
          : isLong  ? "(long)"
                    : "(int)");
    } else if (StringRef("aAeEfFgG").contains(letter) && type->isDoubleTy()) {
      auto *widened = dyn_cast<FPExtInst>(value);
      if (!hasDoubles_)
        value = widened ? widened->getOperand(0) : ir_.CreateFPTrunc(value, ir_.getFloatTy());
      add(*layout + (hasDoubles_ ? "l" : "") + letter, value);
    } else if (letter == "p" && type->isIntegerTy()) {
      add("%#" + layout->substr(1) + "lx", ir_.CreateZExt(value, ir_.getInt64Ty()));
    } else if (StringRef text; letter != "s" || !type->isPointerTy()) {
      return false;
    } else if (getConstantStringInfo(value, text)) {
      format_ += *layout + "s";
      list_ += ", " + quote(text);
    } else {
      const auto [widthText, precisionText] = StringRef(*layout).drop_front().split('.');
      int width = 0, precision = INT_MAX;
      if ((!widthText.empty() && widthText.getAsInteger(10, width)) ||
          (!precisionText.empty() && precisionText.getAsInteger(10, precision)))
        return false;
      printByCharacter(value, width, precision);
    }
    return true;
  }

  Builder ir_;
  const SmallVector<Value *> given_;
  const bool hasDoubles_;
  std::size_t taken_ = 0;
  std::string format_, list_;
  SmallVector<Value *> arguments_;
};

/// The literals that `text` chooses among, or none if it may be anything else.
SmallVector<Value *> findLiterals(Value *text) {
  SetVector<Value *> sources;
  sources.insert(text);
  SmallVector<Value *> literals;
  for (std::size_t i = 0; i < sources.size(); ++i) { // NOLINT(modernize-loop-convert)
    auto *choice = dyn_cast<Instruction>(sources[i]);
    if (StringRef ignored; getConstantStringInfo(sources[i], ignored))
      literals.push_back(sources[i]);
    else if (isa_and_nonnull<SelectInst, PHINode>(choice))
      sources.insert(choice->op_begin() + isa<SelectInst>(choice), choice->op_end());
    else
      return {};
  }
  return literals;
}

/// Turns printf(c ? "a" : "b") into one call for each literal.
void splitByLiterals(CallInst &first) {
  constexpr std::size_t maxCalls = 64;
  SmallVector<CallInst *> calls{&first};
  for (std::size_t i = 0; i < calls.size(); ++i) // NOLINT(modernize-loop-convert)
    for (Use &text : calls[i]->args()) {
      const SmallVector<Value *> literals =
          text->getType()->isPointerTy() ? findLiterals(text) : SmallVector<Value *>();
      if (literals.empty() || calls.size() + literals.size() > maxCalls)
        continue;
      for (Value *literal : drop_begin(literals)) {
        Instruction *same = nullptr, *other = nullptr;
        SplitBlockAndInsertIfThenElse(Builder(calls[i]).CreateICmpEQ(text, literal), calls[i],
                                      &same, &other);
        CallInst *copy = calls.emplace_back(cast<CallInst>(calls[i]->clone()));
        copy->setArgOperand(text.getOperandNo(), literal);
        copy->insertBefore(same);
        calls[i]->moveBefore(other);
      }
      text.set(literals.front());
    }
}

SmallVector<CallInst *> findPrintfCalls(Function &function) {
  SmallVector<CallInst *> calls = collect<CallInst>(function);
  erase_if(calls,
           [](const CallInst *call) { return call->getCalledOperand()->getName() != "printf"; });
  return calls;
}

} // namespace

void lowerPrintf(Function &function, bool hasDoubles, Refusals &refusals) {
  for (CallInst *call : findPrintfCalls(function)) {
    // CUDA's gives the number of its arguments.
    call->replaceAllUsesWith(ConstantInt::get(call->getType(), call->arg_size() - 1));
    splitByLiterals(*call);
  }
  for (CallInst *call : findPrintfCalls(function)) {
    StringRef format;
    const std::string refused = getConstantStringInfo(call->getArgOperand(0), format)
                                    ? FormatRewriter(*call, hasDoubles).run(format)
                                    : "printf with a format that is not a literal";
    if (!refused.empty())
      refusals.add(*call, refused);
    call->eraseFromParent();
  }
}

} // namespace streamexecutor::compiler::opencl
