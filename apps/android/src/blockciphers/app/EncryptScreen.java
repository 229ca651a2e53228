package blockciphers.app;

import android.app.AlertDialog;
import android.widget.Button;
import android.widget.Spinner;
import android.widget.TextView;
import blockciphers.app.MainActivity.Request;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Choose a file, a cipher and a secret, and then encrypt or decrypt. */
final class EncryptScreen extends Column {
  private static final List<Integer> BLOCK_BITS = Arrays.asList(128, 192, 256, 512);

  private final EncryptModel model;
  private final List<CipherChoice> offered = new ArrayList<>();
  private final Spinner blocks = spinner("Block size", this::offerKeys);
  private final Spinner keys;
  private final Button file;
  private final Button token;
  private final Button save;
  private final Button export;
  private final Button[] starters;
  private final TextView log = text();

  EncryptScreen(MainActivity activity, EncryptModel model) {
    super(activity);
    this.model = model;
    file = button("", () -> activity.open(Request.INPUT));
    keys = spinner("Key size", position -> model.cipher = offered.get(position).name);
    token = button("", () -> toggleToken(activity));
    save = button("", () -> activity.create(Request.RESULT, model.resultName));
    export = button("Export the log", () -> activity.create(Request.LOG, "runs.jsonl"));
    Button make = button("Make a token", () -> activity.create(Request.NEW_TOKEN, "key.token"));
    Button encrypt = button("Encrypt", this::encrypt);
    Button decrypt = button("Decrypt", () -> model.transform(false, false));
    starters = new Button[] {file, token, make, encrypt, decrypt, save, export};

    row(file);
    heading("Cipher, to encrypt");
    row(blocks);
    row(keys);
    heading("A password, a token or both");
    row(password("Password", model.password, text -> model.password = text));
    row(password("Again, to encrypt", model.passwordAgain, text -> model.passwordAgain = text));
    row(token, make);
    row(encrypt, decrypt);
    row(save);
    heading("Log");
    row(log);
    row(export);
  }

  void show(boolean isBusy) {
    if (blocks.getAdapter() == null && !model.ciphers.isEmpty()) {
      List<String> titles = new ArrayList<>();
      for (int bits : BLOCK_BITS) {
        titles.add(bits + "-bit block");
      }
      offer(blocks, titles, BLOCK_BITS.indexOf(chosen().blockBits));
    }
    for (Button starter : starters) {
      starter.setEnabled(!isBusy);
    }
    file.setText(model.inputName == null ? "Choose a file" : model.inputName);
    token.setText(model.token == null ? "Choose a token" : "Stop using the token");
    save.setText("Save " + model.resultName);
    save.setVisibility(model.resultName == null ? GONE : VISIBLE);
    log.setText(model.logText.isEmpty() ? "Each file's cost will be here." : model.logText);
    export.setVisibility(model.logText.isEmpty() ? GONE : VISIBLE);
  }

  private CipherChoice chosen() {
    for (CipherChoice choice : model.ciphers) {
      if (choice.name.equals(model.cipher)) {
        return choice;
      }
    }
    return null;
  }

  /** Keeps the cipher if it has this block, or else starts on an unbroken one with a long key. */
  private void offerKeys(int block) {
    offered.clear();
    int fallback = -1;
    for (CipherChoice choice : model.ciphers) {
      if (choice.blockBits == BLOCK_BITS.get(block)) {
        if (fallback < 0 && choice.keyBits >= 256 && !choice.isBroken) {
          fallback = offered.size();
        }
        offered.add(choice);
      }
    }
    int position = offered.contains(chosen()) ? offered.indexOf(chosen()) : fallback;
    model.cipher = offered.get(position).name;
    offer(keys, new ArrayList<>(offered), position);
  }

  private void toggleToken(MainActivity activity) {
    if (model.token == null) {
      activity.open(Request.TOKEN);
    } else {
      model.token = null;
      show(false);
    }
  }

  private void encrypt() {
    if (chosen() == null || !chosen().isBroken) {
      model.transform(true, false);
      return;
    }
    new AlertDialog.Builder(getContext())
        .setMessage("Known attacks break " + model.cipher + ". It will not protect this file.")
        .setPositiveButton("Use it anyway", (dialog, which) -> model.transform(true, true))
        .setNegativeButton(android.R.string.cancel, null)
        .show();
  }
}
