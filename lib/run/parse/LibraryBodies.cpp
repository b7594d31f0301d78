#include "lib/run/parse/LibraryBodies.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudatidy::run {

static bool isInProject(const Decl &Declaration) {
  SourceLocation Place = Declaration.getLocation();
  return Place.isValid() &&
         !Declaration.getASTContext().getSourceManager().isInSystemHeader(
             Place);
}

std::vector<Decl *> parsedProjectDecls(ASTContext &Context) {
  std::vector<Decl *> Found;
  for (Decl *Each : Context.getTranslationUnitDecl()->noload_decls())
    if (!Each->isFromASTFile() && isInProject(*Each))
      Found.push_back(Each);
  return Found;
}

bool LibraryBodySkipper::shouldSkipFunctionBody(Decl *Function) {
  return !isInProject(*Function) &&
         (Kept == LibraryBodies::None || !Function->isTemplated());
}

/// Such as vector::size, which does nothing with the elements.
static bool onlyLocatesElements(const FunctionDecl &Function) {
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(Function.getDeclContext());
  if (!Class || !Class->isInStdNamespace() ||
      !llvm::is_contained({"array", "unique_ptr", "vector"}, Class->getName()))
    return false;
  // Another allocator or deleter may bring its own kind of pointer.
  const TemplateArgument &Keeper = Class->getTemplateArgs().asArray().back();
  const Decl *Kind = Keeper.getKind() == TemplateArgument::Type
                         ? Keeper.getAsType()->getAsCXXRecordDecl()
                         : nullptr;
  return (!Kind || Kind->isInStdNamespace()) &&
         llvm::is_contained<StringRef>({"at", "back", "data", "empty", "front",
                                        "get", "operator*", "operator->",
                                        "operator[]", "size"},
                                       Function.getNameAsString());
}

/// Clang hands over each function that it instantiates, too.
bool LibraryBodySkipper::HandleTopLevelDecl(DeclGroupRef Group) {
  if (Kept == LibraryBodies::Templates)
    return true;
  for (const Decl *Each : Group)
    if (const auto *Function = dyn_cast<FunctionDecl>(Each))
      Missed = Missed || (Function->hasSkippedBody() &&
                          Function->isTemplateInstantiation() &&
                          !onlyLocatesElements(*Function) &&
                          leadsToProjectTemplate(*Function));
  return true;
}

/// Library code reaches the project's only through its template arguments.
bool LibraryBodySkipper::leadsToProjectTemplate(const Decl &Declaration) {
  // Whatever was visited led nowhere, or the search would have ended.
  if (!Visited.insert(&Declaration).second)
    return false;
  const auto *Specialization =
      dyn_cast<ClassTemplateSpecializationDecl>(&Declaration);
  if (isInProject(Declaration)) {
    if (Specialization && !Specialization->isExplicitSpecialization())
      return true;
    const auto *Record = dyn_cast<CXXRecordDecl>(&Declaration);
    return Record && membersLeadToProjectTemplate(*Record);
  }
  if (Specialization &&
      leadsToProjectTemplate(Specialization->getTemplateArgs().asArray()))
    return true;
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration))
    if (const auto *Arguments = Function->getTemplateSpecializationArgs())
      if (leadsToProjectTemplate(Arguments->asArray()))
        return true;
  const DeclContext *Parent = Declaration.getDeclContext();
  return Parent && !Parent->isFileContext() &&
         leadsToProjectTemplate(*cast<Decl>(Parent));
}

bool LibraryBodySkipper::membersLeadToProjectTemplate(
    const CXXRecordDecl &Record) {
  const CXXRecordDecl *Definition = Record.getDefinition();
  if (!Definition)
    return false;
  // A lambda in a template is instantiated together with its function.
  if (!Definition->isLambda() && Definition->getInstantiatedFromMemberClass())
    return true;
  return llvm::any_of(Definition->bases(),
                      [&](const CXXBaseSpecifier &Base) {
                        return leadsToProjectTemplate(Base.getType());
                      }) ||
         llvm::any_of(Definition->decls(), [&](const Decl *Member) {
           if (const auto *Field = dyn_cast<FieldDecl>(Member))
             return !Field->getType()->isPointerOrReferenceType() &&
                    leadsToProjectTemplate(Field->getType());
           if (const auto *Alias = dyn_cast<TypedefNameDecl>(Member))
             return leadsToProjectTemplate(Alias->getUnderlyingType());
           if (const auto *Friend = dyn_cast<FriendDecl>(Member))
             return isa_and_nonnull<TemplateDecl>(Friend->getFriendDecl());
           return isa<TemplateDecl>(Member);
         });
}

bool LibraryBodySkipper::leadsToProjectTemplate(QualType Type) {
  const clang::Type *Element = Type->getBaseElementTypeUnsafe();
  if (QualType Pointee = Element->getPointeeType(); !Pointee.isNull())
    return leadsToProjectTemplate(Pointee);
  const CXXRecordDecl *Record = Element->getAsCXXRecordDecl();
  return Record && leadsToProjectTemplate(*Record);
}

bool LibraryBodySkipper::leadsToProjectTemplate(
    ArrayRef<TemplateArgument> Arguments) {
  return llvm::any_of(Arguments, [&](const TemplateArgument &Argument) {
    switch (Argument.getKind()) {
    case TemplateArgument::Type:
      return leadsToProjectTemplate(Argument.getAsType());
    case TemplateArgument::Pack:
      return leadsToProjectTemplate(Argument.getPackAsArray());
    case TemplateArgument::Template: {
      const TemplateDecl *Template =
          Argument.getAsTemplate().getAsTemplateDecl();
      return Template && isInProject(*Template);
    }
    default:
      return false;
    }
  });
}

} // namespace cudatidy::run
