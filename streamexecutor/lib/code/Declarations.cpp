#include "code/Declarations.h"

#include "code/SourceData.h"
#include "code/TypeMatch.h"
#include "code/text/Directives.h"

#include <algorithm>
#include <bit>
#include <map>

namespace streamexecutor::detail {
namespace {

std::size_t roundUp(std::size_t bytes, std::size_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

/// "sim::Pair<sim::Body>" gives "Pair_Body".
std::string makeIdentifier(std::string_view name) {
  std::string identifier;
  while (!name.empty()) {
    std::size_t length = leadingIdentifier(name).size();
    if (length == 0)
      length = std::min(name.find_first_not_of("0123456789"), name.size());
    if (length != 0 && !name.substr(length).starts_with("::"))
      identifier.append(identifier.empty() ? "" : "_").append(name.substr(0, length));
    name.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return identifier;
}

bool isSameStruct(const TypeInfo &a, const TypeInfo &b) {
  return &a == &b || (a.name == b.name && a.bytes == b.bytes);
}

class DeclarationWriter {
public:
  explicit DeclarationWriter(bool isOpenCL) : isOpenCL_(isOpenCL) {}

  /// Defines the struct if it is new, and gives its name.
  Expected<std::string> define(const TypeInfo &type);
  /// Defines the structs that were only pointed to, and gives all the text.
  Expected<std::string> finish();

private:
  /// How a field of this type is declared, around its name.
  struct Spelling {
    std::string prefix;
    std::string suffix{};
  };

  Expected<Spelling> spell(const TypeInfo &type);
  Expected<Spelling> spellScalar(const TypeInfo &type) const;
  Spelling spellShortFloat(const TypeInfo &type);
  Expected<Spelling> spellVector(const TypeInfo &type);
  Expected<Spelling> spellPointer(const TypeInfo &type, bool isField);
  Expected<Spelling> spellFunction(const TypeInfo &type);
  Expected<std::string> writeFields(const TypeInfo &type);
  void writeStruct(const std::string &name, const std::string &fields);

  std::string alignTo(std::size_t alignment) const {
    return isOpenCL_ ? fmt::format("__attribute__((aligned({}))) ", alignment)
                     : fmt::format("alignas({}) ", alignment);
  }

  bool isOpenCL_;
  std::string text_;
  std::map<std::string, const TypeInfo *> defined_;
  std::vector<const TypeInfo *> pointedTo_;
};

Expected<DeclarationWriter::Spelling> DeclarationWriter::spellScalar(const TypeInfo &type) const {
  if (type.bytes > 8 || (type.typeClass == TypeClass::Float && type.bytes < 4))
    return invalid("device code has no type like {}", type.name);
  if (type.typeClass == TypeClass::Float)
    return Spelling{type.bytes == 4 ? "float" : "double"};
  if (!isOpenCL_ && (type.form == TypeForm::Bool || type.form == TypeForm::Char))
    return Spelling{type.form == TypeForm::Bool ? "bool" : "char"};
  static constexpr std::string_view names[] = {"char", "short", "int", "long"};
  std::string name(names[std::countr_zero(type.bytes)]);
  if (type.form != TypeForm::Signed && type.form != TypeForm::Char)
    name.insert(0, "unsigned ");
  else if (type.bytes == 1)
    name.insert(0, "signed ");
  // As on the host, so that overloads such as atomicAdd's resolve the same way.
  if (!isOpenCL_ && !type.isEnum && type.name.find("long long") != type.name.npos)
    name += " long";
  return Spelling{name};
}

DeclarationWriter::Spelling DeclarationWriter::spellShortFloat(const TypeInfo &type) {
  // OpenCL C has no bfloat16, and lets a half be a field only with an extension.
  if (isOpenCL_)
    return {"ushort"};
  const bool isHalf = type.form == TypeForm::Half;
  const std::string name = isHalf ? "__half" : "__nv_bfloat16";
  if (defined_.emplace(name, &type).second)
    text_ += isHalf ? "#include <cuda_fp16.h>\n" : "#include <cuda_bf16.h>\n";
  return {name};
}

Expected<DeclarationWriter::Spelling> DeclarationWriter::spellVector(const TypeInfo &type) {
  std::string name(getDisplayName(type));
  if (!isOpenCL_)
    return Spelling{name};
  if (const std::size_t doubled = name.find("longlong"); doubled != name.npos)
    name.erase(doubled, 4);
  // OpenCL's own vectors are aligned to their size, and have no length of one.
  const std::size_t lanes = type.bytes / type.element->bytes;
  if (lanes != 1 && type.alignment == type.bytes)
    return Spelling{name};
  name.insert(0, "se_");
  if (defined_.emplace(name, &type).second) {
    const std::string scalar = spellScalar(*type.element)->prefix;
    std::string fields;
    for (std::size_t lane = 0; lane < lanes; ++lane)
      fields += fmt::format("  {}{} {};\n", lane == 0 ? alignTo(type.alignment) : "", scalar,
                            "xyzw"[lane]);
    writeStruct(name, fields);
  }
  return Spelling{name};
}

Expected<DeclarationWriter::Spelling> DeclarationWriter::spellPointer(const TypeInfo &type,
                                                                      bool isField) {
  // OpenCL compilers refuse a pointer in a struct that is passed by value.
  if (isOpenCL_ && isField)
    return Spelling{"ulong"};
  std::string target = "void";
  if (type.element && type.element->getFields && isField) {
    target = makeIdentifier(type.element->name);
    text_ += fmt::format("struct {};\n", target);
    pointedTo_.push_back(type.element);
  } else if (type.element && type.element->form != TypeForm::Array &&
             type.element->typeClass != TypeClass::Pointer) {
    if (const Expected<Spelling> spelling = spell(*type.element))
      target = spelling->prefix;
  }
  return Spelling{fmt::format("SE_GLOBAL {}{} *", type.isConst ? "const " : "", target)};
}

Expected<DeclarationWriter::Spelling> DeclarationWriter::spellFunction(const TypeInfo &type) {
  std::string list;
  for (const TypeInfo *part : type.getSignature()) {
    const Expected<Spelling> spelling =
        part->typeClass == TypeClass::Pointer ? spellPointer(*part, false) : spell(*part);
    if (!spelling)
      return spelling.takeError();
    list += ", " + spelling->prefix;
  }
  const std::string name = fmt::format("se_function_{}", defined_.size());
  defined_.emplace(name, &type);
  text_ += fmt::format("SE_FUNCTION_TYPE({}{});\n", name, list);
  return Spelling{name};
}

Expected<DeclarationWriter::Spelling> DeclarationWriter::spell(const TypeInfo &type) {
  if (type.typeClass == TypeClass::Void)
    return Spelling{"void"};
  if (type.typeClass == TypeClass::Pointer)
    return spellPointer(type, true);
  if (type.typeClass == TypeClass::Function)
    return spellFunction(type);
  if (type.form == TypeForm::Half || type.form == TypeForm::BFloat)
    return spellShortFloat(type);
  if (type.typeClass != TypeClass::Struct)
    return spellScalar(type);
  if (type.form == TypeForm::Vector)
    return spellVector(type);
  if (type.form == TypeForm::Array) {
    Expected<Spelling> element = spell(*type.element);
    if (element)
      element->suffix.insert(0, fmt::format("[{}]", type.bytes / type.element->bytes));
    return element;
  }
  const Expected<std::string> name = define(type);
  if (!name)
    return name.takeError();
  return Spelling{*name};
}

Expected<std::string> DeclarationWriter::writeFields(const TypeInfo &type) {
  std::vector<FieldInfo> fields(type.getFields().begin(), type.getFields().end());
  std::ranges::stable_sort(fields, {}, &FieldInfo::offset);
  std::string text;
  std::size_t end = 0;
  std::size_t strictest = 1;
  const auto pad = [&](std::size_t offset) {
    const std::string aligned = end == 0 ? alignTo(type.alignment) : "";
    text += fmt::format("  {}char se_padding_{}[{}];\n", aligned, end, offset - end);
  };
  for (const FieldInfo &field : fields)
    strictest = std::max(strictest, field.type->alignment);

  for (const FieldInfo &field : fields) {
    if (field.offset < end)
      return invalid("field '{}' overlaps the one before it", field.name);
    const Expected<Spelling> spelling = spell(*field.type);
    if (!spelling)
      return addContext(fmt::format("field '{}'", field.name), spelling.takeError());

    // An alignment that explains a gap is better than padding, which initializer lists would see.
    const std::size_t natural = std::min(field.type->alignment, type.alignment);
    std::size_t alignment = natural;
    while (alignment < type.alignment && roundUp(end, alignment) < field.offset)
      alignment *= 2;
    if (roundUp(end, alignment) != field.offset) {
      pad(field.offset);
      alignment = natural;
    } else if (field.offset == 0 && type.alignment > strictest) {
      alignment = type.alignment;
    }
    text += fmt::format("  {}{} {}{};\n", alignment != natural ? alignTo(alignment) : "",
                        spelling->prefix, field.name, spelling->suffix);
    end = field.offset + field.type->bytes;
  }
  if (roundUp(end, type.alignment) != type.bytes)
    pad(type.bytes);
  return text;
}

void DeclarationWriter::writeStruct(const std::string &name, const std::string &fields) {
  text_ += isOpenCL_ ? fmt::format("typedef struct {0} {{\n{1}}} {0};\n", name, fields)
                     : fmt::format("struct {} {{\n{}}};\n", name, fields);
}

Expected<std::string> DeclarationWriter::define(const TypeInfo &type) {
  if (!type.getFields)
    return invalid("{} needs an SE_STRUCT of its own", type.name);
  const std::string name = makeIdentifier(type.name);
  if (const auto [entry, isNew] = defined_.emplace(name, &type); !isNew) {
    if (isSameStruct(*entry->second, type))
      return name;
    return invalid("{} and {} would both be named {} in device code", entry->second->name,
                   type.name, name);
  }
  const Expected<std::string> fields = writeFields(type);
  if (!fields)
    return addContext(fmt::format("cannot declare {}", type.name), fields.takeError());
  const bool isPacked = std::ranges::any_of(type.getFields(), [&](const FieldInfo &field) {
    return field.type->alignment > type.alignment || field.offset % field.type->alignment != 0;
  });
  if (isPacked)
    text_ += fmt::format("#pragma pack(push, {})\n", type.alignment);
  writeStruct(name, *fields);
  if (isPacked)
    text_ += "#pragma pack(pop)\n";
  return name;
}

Expected<std::string> DeclarationWriter::finish() {
  while (!pointedTo_.empty()) {
    const TypeInfo *type = pointedTo_.back();
    pointedTo_.pop_back();
    if (const Expected<std::string> name = define(*type); !name)
      return name.takeError();
  }
  return std::move(text_);
}

} // namespace

Expected<std::string> writeDeclarations(std::span<const TypeInfo *const> structs,
                                        std::string_view language) {
  DeclarationWriter writer(language == openCLLanguage);
  for (const TypeInfo *type : structs) {
    if (const Expected<std::string> name = writer.define(*type); !name)
      return name.takeError();
  }
  return writer.finish();
}

} // namespace streamexecutor::detail
