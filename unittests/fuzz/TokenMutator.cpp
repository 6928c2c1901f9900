// Changing a byte of a source mostly makes an unknown name, which means nothing to a parser. So two
// in three mutations move whole tokens instead.
#include <streamexecutor/kit/detail/Tokenizer.h>

#include <random>

extern "C" std::size_t LLVMFuzzerMutate(char *data, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(char *data, std::size_t size, std::size_t room,
                                               unsigned seed) {
  using streamexecutor::kit::Token;
  std::mt19937 random(seed);
  if (size == 0 || random() % 3 == 0)
    return LLVMFuzzerMutate(data, size, room);

  const std::string_view text(data, size);
  const std::vector<Token> tokens = streamexecutor::kit::tokenize(text);
  const auto pickRun = [&] {
    const std::size_t first = random() % tokens.size();
    const std::size_t count = random() % 2 == 0 ? 1 : random() % 8;
    const char *start = tokens[first].text.data();
    return count == 0 ? std::string_view(start, 0)
                      : std::string_view(
                            start, data + tokens[std::min(first + count, tokens.size()) - 1].end);
  };
  const std::string_view removed = pickRun();
  const std::string changed =
      std::string(text).replace(removed.data() - data, removed.size(), pickRun());
  return changed.copy(data, room);
}
