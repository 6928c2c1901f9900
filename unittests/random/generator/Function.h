#pragma once

#include "Text.h"
#include "Types.h"

#include <optional>

namespace streamexecutor::random {

struct Variable {
  std::string name;
  Type type;
  Level level;
  bool isMutable = false;
  /// The greatest value of a small counter, which may then be used in an index. Otherwise zero.
  unsigned max = 0;
};

/// Elements that the thread may read at any index.
struct Array {
  std::string name;
  Type type;
  unsigned length;
  /// Of an element at a uniform index.
  Level level;
  bool isMutable = false;
};

struct Object {
  std::string name;
  Aggregate type;
};

/// Lanes that all reach a statement.
struct Mask {
  std::string text;
  bool isFull = false;
};

/// A pair of braces, and what is declared in it.
struct Scope {
  enum Kind {
    Plain,
    Loop,
    Switch,
    /// Followed by `label`.
    Labelled,
    /// Must be left at its end, since a barrier follows.
    Sealed,
  };

  Kind kind = Plain;
  /// Covers the decision to enter, and every jump that has this scope as its target.
  Level level = Level::Block;
  /// The most times that a loop's body runs.
  unsigned trips = 1;
  std::string label{};
  /// The lanes that enter, if they are known. No break, continue or goto leaves such a scope.
  std::optional<Mask> mask{};
  std::vector<Variable> variables{};
  std::vector<Array> arrays{};
  std::vector<Object> objects{};
};

/// The text of the function being written, and what may legally come next in it.
///
/// One rule keeps levels true. A variable is assigned, and a jump is taken, only where the scopes
/// opened since the variable or the jump's target are no more divergent than it is.
class Function {
public:
  /// What a return statement is, with anything that must come before it.
  std::string exit;
  /// The most divergent flow in which it may return.
  Level exitLevel = Level::Lane;
  bool isKernel = false;
  /// Whether all of a block's live threads enter it together, so that it may have barriers.
  bool isCollective = false;
  /// The most times that one statement may run.
  unsigned maxTrips = 1;
  /// How many more statements to write.
  int budget = 0;

  void line(std::string_view pattern, Pieces pieces = {});
  /// Writes `header` and an opening brace.
  void open(const std::string &header, Scope scope);
  void close(const std::string &trailer = "");
  const std::string &getText() const { return text_; }

  Scope &getScope() { return scopes_.back(); }
  std::size_t getDepth() const { return scopes_.size(); }
  /// The most times that the next statement runs.
  unsigned getTrips() const;
  /// The most divergent of the scopes from `depth` inwards.
  Level getFlow(std::size_t depth = 0) const;

  /// Those whose level is at most `level`.
  std::vector<Variable> getReadable(Level level) const;
  std::vector<Variable> getAssignable() const;
  std::vector<Array> getArrays(Level level) const;
  std::vector<Object> getObjects() const;

  /// The break, continue and goto statements that may be guarded by a condition of `level`.
  std::vector<std::string> getJumps(Level level) const;
  bool mayReturn(Level level) const;
  bool mayWaitForBlock() const { return isCollective && getFlow() == Level::Block; }
  /// Nothing where the lanes that arrive are not known. It may name lanes that have exited.
  std::optional<Mask> getMask() const;

private:
  std::vector<Scope> scopes_;
  std::string text_;
};

} // namespace streamexecutor::random
