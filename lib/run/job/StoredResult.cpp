#include "lib/run/job/StoredResult.h"
#include "lib/support/Json.h"

namespace json = llvm::json;

namespace cudatidy::run {

std::string StoredResult::encode() const {
  json::Value Json = report::serialise(Result.Found, "/");
  json::Object &Fields = *Json.getAsObject();
  Fields["inputs"] = Result.InputSets;
  Fields["bodies"] = Result.NeededLibraryBodies;
  Fields["libraries"] = bytesToJSON(Result.Libraries);
  Fields["ir"] = Bytes{Result.PrintedIR};
  Fields["read"] = bytesToJSON(Read);
  Fields["questions"] = bytesToJSON(Questions);
  Fields["answers"] = Bytes{Answers};
  return jsonText(Json);
}

Expected<StoredResult> StoredResult::decode(StringRef Text) {
  Expected<json::Value> Json = json::parse(Text);
  if (!Json)
    return Json.takeError();
  StoredResult Stored;
  if (Error Broken =
          report::deserialise(*Json, "/").moveInto(Stored.Result.Found))
    return Broken;
  json::Path::Root Where("result");
  json::ObjectMapper O(*Json, Where);
  if (O.map("inputs", Stored.Result.InputSets) &&
      O.map("bodies", Stored.Result.NeededLibraryBodies) &&
      mapBytes(O, "libraries", Stored.Result.Libraries) &&
      mapBytes(O, "ir", Stored.Result.PrintedIR) &&
      mapBytes(O, "read", Stored.Read) &&
      mapBytes(O, "questions", Stored.Questions) &&
      mapBytes(O, "answers", Stored.Answers))
    return Stored;
  return Where.getError();
}

} // namespace cudatidy::run
