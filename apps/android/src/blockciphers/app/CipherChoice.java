package blockciphers.app;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** A cipher as the app offers it. */
final class CipherChoice {
  final String name;
  final int blockBits;
  final int keyBits;
  final boolean isBroken;
  private final boolean isResearch;

  private CipherChoice(JSONObject listed) throws JSONException {
    name = listed.getString("name");
    blockBits = 8 * listed.getInt("block_bytes");
    keyBits = 8 * listed.getInt("key_bytes");
    isBroken = listed.getString("status").equals("insecure");
    isResearch = listed.getString("status").equals("research");
  }

  /** Asks the library, so that the app has no list of its own to go stale. */
  static List<CipherChoice> all(File scratch) throws IOException, JSONException {
    File list = new File(scratch, "ciphers.json");
    Costbench run = new Costbench(Arrays.asList("list", "--output", list.getPath()), done -> true);
    if (!run.succeeded) {
      throw new IOException(run.messages);
    }
    JSONArray listed = new JSONObject(Streams.text(list)).getJSONArray("ciphers");
    List<CipherChoice> choices = new ArrayList<>();
    for (int i = 0; i < listed.length(); i++) {
      choices.add(new CipherChoice(listed.getJSONObject(i)));
    }
    return choices;
  }

  @Override
  public String toString() {
    String mark = isBroken ? " (broken)" : isResearch ? " (research)" : "";
    return keyBits + " bits: " + name + mark;
  }
}
