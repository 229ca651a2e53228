package blockciphers.app;

import android.content.Context;
import android.text.Editable;
import android.text.InputType;
import android.text.TextWatcher;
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
    heading.setTextColor(0xff00796b);
    heading.setPadding(pixels(4), pixels(12), 0, 0);
    row(heading);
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

  final Spinner spinner(String description, Taker<Integer> onChoice) {
    Spinner spinner = new Spinner(getContext());
    spinner.setContentDescription(description);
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
  final EditText password(String hint, String text, Taker<String> onEdit) {
    EditText field = new EditText(getContext());
    field.setHint(hint);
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
