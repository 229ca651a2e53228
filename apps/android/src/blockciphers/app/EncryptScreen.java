package blockciphers.app;

import android.app.AlertDialog;
import android.view.View;
import android.widget.Button;
import android.widget.EditText;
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
  private final Spinner blocks = spinner(this::offerKeys);
  private final Spinner keys;
  private final EditText password;
  private final EditText again;
  private final Button file;
  private final Button token;
  private final Button encrypt = button("Encrypt", this::encrypt);
  private final Button decrypt;
  private final Button save;
  private final Button export;
  private final View[] controls;
  private final TextView log = text();

  EncryptScreen(MainActivity activity, EncryptModel model) {
    super(activity);
    this.model = model;
    file = button("", () -> activity.open(Request.INPUT));
    keys = spinner(position -> model.setCipher(offered.get(position).name));
    password = password(model.password, text -> model.setPasswords(text, model.passwordAgain));
    again = password(model.passwordAgain, text -> model.setPasswords(model.password, text));
    again.setHint("only to encrypt");
    token = button("", () -> toggleToken(activity));
    save = button("", () -> activity.create(Request.RESULT, model.resultName));
    export = button("Export the log", () -> activity.create(Request.LOG, "runs.jsonl"));
    Button make = button("Make a token", () -> activity.create(Request.NEW_TOKEN, "key.token"));
    decrypt = button("Decrypt", () -> model.transform(false, false));
    controls =
        new View[] {file, password, again, token, make, blocks, keys, encrypt, decrypt, export};

    heading("1. The file");
    row(file);
    heading("2. A password, a token file or both");
    labelled("Password", password);
    labelled("Repeat it", again);
    row(token, make);
    heading("3. Encrypt or decrypt");
    labelled("Block size", blocks);
    labelled("Key size", keys);
    row(encrypt, decrypt);
    heading("4. Save the result");
    row(save);
    heading("What each file cost");
    row(log);
    row(export);
  }

  /** What to do now, for when there is nothing else to say. */
  String nextStep() {
    if (model.input == null) {
      return "Start by choosing a file.";
    } else if (!model.hasSecret()) {
      return "Now type a password, or choose a token.";
    }
    return model.resultName == null ? "Now encrypt or decrypt it." : "Done. Now save the result.";
  }

  void show(boolean isBusy) {
    if (blocks.getAdapter() == null && !model.ciphers.isEmpty()) {
      List<String> titles = new ArrayList<>();
      for (int bits : BLOCK_BITS) {
        titles.add(bits + " bits");
      }
      offer(blocks, titles, BLOCK_BITS.indexOf(chosen().blockBits));
    }
    for (View control : controls) {
      control.setEnabled(!isBusy);
      if (control instanceof Button) {
        highlight((Button) control, false);
      }
    }
    if (model.password.isEmpty() && model.passwordAgain.isEmpty()) {
      password.getText().clear();
      again.getText().clear();
    }
    boolean hasResult = model.resultName != null;
    file.setText(model.input == null ? "Choose a file" : model.input.name);
    token.setText(model.token == null ? "Choose a token" : "Stop using the token");
    save.setText(hasResult ? "Save " + model.resultName : "Nothing to save yet");
    save.setEnabled(hasResult && !isBusy);
    highlight(file, model.input == null);
    if (model.input != null && model.hasSecret() && !hasResult) {
      highlight(model.input.name.endsWith(".enc") ? decrypt : encrypt, true);
    }
    highlight(save, true);
    log.setText(model.logText.isEmpty() ? "Nothing yet." : model.logText);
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
    model.setCipher(offered.get(position).name);
    offer(keys, new ArrayList<>(offered), position);
  }

  private void toggleToken(MainActivity activity) {
    if (model.token == null) {
      activity.open(Request.TOKEN);
    } else {
      model.setToken(null);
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
