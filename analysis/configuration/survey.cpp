#include "analysis/configuration/survey.h"

#include "analysis/fortran/source/characters.h"
#include "analysis/fortran/syntax/name.h"

namespace gpuls::configuration {
namespace {

using llvm::StringRef;

/// Deeper branches inherit only the nearest, which keeps the survey linear.
constexpr size_t mostTested = 8;

bool isCudaLine(StringRef line) {
  bool found = line.contains("<<<");
  fortran::forEachWord(line, [&](StringRef word) {
    found |= fortran::startsWithLetters(word, "cuda") || word.equals_insensitive("attributes") ||
             word.equals_insensitive("dim3") || word.equals_insensitive("threadidx") ||
             ((word.equals_insensitive("device") || word.equals_insensitive("managed") ||
               word.equals_insensitive("pinned")) &&
              line.take_front(word.begin() - line.begin()).rtrim().ends_with(","));
  });
  return found;
}

void countDirective(StringRef text, Region& region) {
  if (text.starts_with_insensitive("$cuf"))
    ++region.cudaLines;
  else if (text.starts_with_insensitive("$acc") || text.starts_with_insensitive("$omp target"))
    ++region.directiveLines;
}

void weighByLine(StringRef text, Region& region) {
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.trim();
    line.consume_front_insensitive("!@cuf");
    const auto [code, comment] = line.split('!');
    region.size += code.size();
    region.cudaLines += isCudaLine(code) ? 1 : 0;
    countDirective(comment, region);
  }
}

/// Most text lies outside all branches, so there only a few rare characters are looked for.
void weighQuickly(StringRef text, Region& region) {
  region.size += text.size();
  for (size_t at = text.find('$'); at != StringRef::npos; at = text.find('$', at + 1))
    countDirective(text.substr(at), region);
  for (size_t at = text.find('<'); at != StringRef::npos; at = text.find('<', at + 1))
    region.cudaLines += text.substr(at).starts_with("<<<") ? 1 : 0;
}

/// A value that passes the comparison which `rest` starts with; empty if there is none.
std::string valueThatPasses(StringRef rest) {
  rest = rest.ltrim(" \t)");
  const bool isStrict = rest.starts_with(">") && !rest.starts_with(">=");
  unsigned number = 0;
  if (!(rest.consume_front("==") || rest.consume_front(">=") || rest.consume_front(">")) ||
      fortran::wordAt(rest.ltrim(), 0).getAsInteger(10, number))
    return "";
  return std::to_string(number + (isStrict ? 1 : 0));
}

void addTested(StringRef condition, std::vector<std::string>& tested) {
  condition = condition.split("/*").first.split("//").first;
  fortran::forEachWord(condition, [&](StringRef word) {
    const std::string value = valueThatPasses(condition.substr(word.end() - condition.data()));
    const std::string definition = value.empty() || value == "1" ? word.str() : word.str() + "=" + value;
    if (word != "defined" && !llvm::is_contained(tested, definition))
      tested.push_back(definition);
    if (tested.size() > mostTested)
      tested.erase(tested.begin());
  });
}

bool looksLikeDeclaration(StringRef line) {
  static constexpr StringRef starts[] = {"use",     "integer",   "real", "double",    "complex",
                                         "logical", "character", "type", "interface", "parameter"};
  const StringRef first = fortran::wordAt(line, 0);
  bool found =
      line.contains("::") || llvm::any_of(starts, [&](StringRef start) { return first.equals_insensitive(start); });
  fortran::forEachWord(line, [&](StringRef word) {
    found |= word.equals_insensitive("subroutine") || word.equals_insensitive("function");
  });
  return found;
}

class Surveyor {
public:
  explicit Surveyor(Survey& survey) : survey_(survey), text_(survey.text->text()) {}

  void run() {
    size_t codeBegin = survey_.text->contentBegin();
    for (size_t hash = text_.find('#'); hash != StringRef::npos; hash = text_.find('#', hash + 1)) {
      const StringRef before = text_.slice(codeBegin, hash).rtrim(" \t");
      if (!before.empty() && !before.ends_with("\n"))
        continue;
      addCode(before);
      codeBegin = endOfDirective(hash);
      addDirective({static_cast<uint32_t>(hash), static_cast<uint32_t>(codeBegin)});
      hash = codeBegin - 1;
    }
    addCode(text_.substr(codeBegin));
    if (survey_.regions.size() > 1 || survey_.includes)
      survey_.skeleton = std::make_shared<SourceFile>(survey_.text->id(), survey_.text->path(), std::move(skeleton_));
  }

private:
  size_t endOfDirective(size_t at) const {
    do
      at = text_.find('\n', at + 1);
    while (at != StringRef::npos && text_.take_front(at).rtrim('\r').ends_with("\\"));
    return at == StringRef::npos ? text_.size() : at + 1;
  }

  void addCode(StringRef code) {
    Region& region = survey_.regions[open_.back()];
    region.texts.push_back(code);
    (open_.size() > 1 ? weighByLine : weighQuickly)(code, region);
    for (size_t at = code.find('@'); at != StringRef::npos; at = code.find('@', at + 1))
      survey_.hasCufLines |= code.substr(at).starts_with_insensitive("@cuf");
  }

  void addDirective(Span span) {
    const StringRef text = text_.slice(span.begin, span.end).rtrim();
    const StringRef word = fortran::wordAt(text, fortran::skipBlanks(text, 1));
    const StringRef operand = text.substr(word.end() - text.data());
    const std::string name = word.lower();
    skeleton_ += text.str() + "\n\n";
    fortran::forEachWord(operand, [&](StringRef each) { survey_.words.insert(each); });
    survey_.includes |= name == "include";
    if (name == "define" && open_.size() > 1) {
      survey_.regions[open_.back()].texts.push_back(text);
      weighByLine(operand, survey_.regions[open_.back()]);
    }
    const bool continues = name.starts_with("el") && open_.size() > 1;
    std::vector<std::string> tested = survey_.regions[open_.back()].tested;
    if (continues || (name == "endif" && open_.size() > 1))
      open_.pop_back();
    if (!continues && !name.starts_with("if"))
      return;
    if (name != "else")
      addTested(operand, tested);
    open_.push_back(survey_.regions.size());
    survey_.regions.push_back(
        {.directive = {survey_.text->id(), {span.begin, span.begin + static_cast<uint32_t>(text.size())}},
         .offset = span.end,
         .skeletonOffset = static_cast<uint32_t>(skeleton_.size() - 1),
         .tested = std::move(tested)});
  }

  Survey& survey_;
  StringRef text_;
  std::string skeleton_;
  std::vector<size_t> open_{0};
};

} // namespace

std::vector<std::string> Region::declaredNames() const {
  std::vector<std::string> names;
  for (const llvm::StringRef text : texts) {
    bool continues = false;
    for (llvm::StringRef line : llvm::split(text, '\n')) {
      line = line.split('!').first.trim();
      const bool declares = continues || line.starts_with("#") || looksLikeDeclaration(line);
      continues = line.empty() ? continues : declares && line.ends_with("&");
      if (declares)
        fortran::forEachWord(line, [&](llvm::StringRef word) { names.push_back(word.lower()); });
    }
  }
  return names;
}

Survey::Survey(SourceFilePtr file) : text(std::move(file)), regions(1) { Surveyor(*this).run(); }

bool Survey::guidesLike(const Survey& other) const {
  const auto directives = [](const Survey& survey) { return survey.skeleton ? survey.skeleton->text() : ""; };
  return directives(*this) == directives(other) &&
         llvm::equal(regions, other.regions, [](const Region& left, const Region& right) {
           return left.isForGpu() == right.isForGpu() && (left.size == 0) == (right.size == 0);
         });
}

} // namespace gpuls::configuration
