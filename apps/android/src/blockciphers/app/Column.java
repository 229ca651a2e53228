package blockciphers.app;

import android.content.Context;
import android.content.res.ColorStateList;
import android.graphics.Color;
import android.graphics.Typeface;
import android.text.Editable;
import android.text.InputType;
import android.text.TextWatcher;
import android.view.Gravity;
import android.view.View;
import android.widget.AdapterView;
import android.widget.ArrayAdapter;
import android.widget.Button;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.Spinner;
import android.widget.TextView;
import java.util.List;

/** A column of the platform's widgets, so that a screen is a list of its rows. */
class Column extends LinearLayout {
  /** API 21 has no {@code Consumer}. */
  interface Taker<T> {
    void take(T value);
  }

  static final int ACCENT = 0xff00695c;
  private static final int PLAIN = 0xffe0e0e0;

  Column(Context context) {
    super(context);
    setOrientation(VERTICAL);
  }

  final int pixels(int points) {
    return Math.round(points * getResources().getDisplayMetrics().density);
  }

  /** Adds a row whose parts share its width. */
  final void row(View... parts) {
    LinearLayout row = new LinearLayout(getContext());
    for (View part : parts) {
      row.addView(part, new LayoutParams(0, LayoutParams.WRAP_CONTENT, 1));
    }
    addView(row);
  }

  final void heading(String title) {
    TextView heading = text();
    heading.setText(title);
    heading.setTextColor(ACCENT);
    heading.setTypeface(Typeface.DEFAULT_BOLD);
    heading.setTextSize(16);
    heading.setPadding(pixels(4), pixels(10), 0, 0);
    row(heading);
  }

  /** Adds a field beside a label that stays when the field is filled. */
  final void labelled(String title, View field) {
    TextView label = text();
    label.setText(title);
    field.setContentDescription(title);
    LinearLayout row = new LinearLayout(getContext());
    row.setGravity(Gravity.CENTER_VERTICAL);
    row.setBaselineAligned(false);
    row.addView(label, new LayoutParams(0, LayoutParams.WRAP_CONTENT, 1));
    row.addView(field, new LayoutParams(0, LayoutParams.WRAP_CONTENT, 2.4f));
    addView(row);
  }

  /** Colours the button that does the next step. */
  static void highlight(Button button, boolean isNext) {
    boolean isOn = isNext && button.isEnabled();
    button.setBackgroundTintList(ColorStateList.valueOf(isOn ? ACCENT : PLAIN));
    button.setTextColor(isOn ? Color.WHITE : button.isEnabled() ? Color.BLACK : Color.GRAY);
  }

  final TextView text() {
    TextView text = new TextView(getContext());
    text.setPadding(pixels(4), pixels(4), pixels(4), pixels(4));
    return text;
  }

  final Button button(String title, Runnable action) {
    Button button = new Button(getContext());
    button.setText(title);
    button.setAllCaps(false);
    button.setOnClickListener(view -> action.run());
    return button;
  }

  final Spinner spinner(Taker<Integer> onChoice) {
    Spinner spinner = new Spinner(getContext());
    spinner.setMinimumHeight(pixels(44));
    spinner.setOnItemSelectedListener(
        new AdapterView.OnItemSelectedListener() {
          @Override
          public void onItemSelected(AdapterView<?> parent, View view, int position, long id) {
            onChoice.take(position);
          }

          @Override
          public void onNothingSelected(AdapterView<?> parent) {}
        });
    return spinner;
  }

  final void offer(Spinner spinner, List<?> items, int chosen) {
    int layout = android.R.layout.simple_spinner_dropdown_item;
    spinner.setAdapter(new ArrayAdapter<>(getContext(), layout, items));
    spinner.setSelection(chosen);
  }

  /** It has no id, so Android never writes its text into the saved state. */
  final EditText password(String text, Taker<String> onEdit) {
    EditText field = new EditText(getContext());
    field.setInputType(InputType.TYPE_CLASS_TEXT | InputType.TYPE_TEXT_VARIATION_PASSWORD);
    field.setText(text);
    field.addTextChangedListener(
        new TextWatcher() {
          @Override
          public void beforeTextChanged(CharSequence old, int start, int count, int after) {}

          @Override
          public void onTextChanged(CharSequence now, int start, int before, int count) {}

          @Override
          public void afterTextChanged(Editable now) {
            onEdit.take(now.toString());
          }
        });
    return field;
  }
}
