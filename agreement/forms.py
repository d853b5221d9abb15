from django import forms


class ParametersForm(forms.Form):
    alpha = forms.FloatField(label="Weight of position (alpha)", min_value=0, max_value=1000)
    beta = forms.FloatField(label="Weight of category (beta)", min_value=0, max_value=1000)
    seed = forms.IntegerField(
        min_value=0, max_value=2**31, help_text="The same seed draws the same chance samples."
    )
