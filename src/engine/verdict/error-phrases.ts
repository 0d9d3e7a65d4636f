// How pages say that they do not exist. Everything is in lower case, with punctuation as spaces and no apostrophes.

export interface Language {
  name: string;
  /** One of these must be there. */
  phrases: readonly string[];
  /** Words for a page. With one of them, the phrase is plainly about the page itself. */
  subjects: string;
  /** Other words that such messages are made of. */
  fillers: string;
}

const split = (phrases: string): string[] => phrases.split(/,\s+/);

export const LANGUAGES: readonly Language[] = [
  {
    name: 'English',
    phrases: split(`404, not found, be found, couldnt find, could not find, cant find, cannot find, can not find, didnt find,
      did not find, unable to find, seem to find, wasnt found, nothing found, nothing was found, nothing here, nothing to see here,
      doesnt exist, does not exist, no longer exists, no longer available, isnt available, page not available, page is not available,
      page unavailable, page is unavailable, page is missing, page missing, missing page, gone missing, no such page, page is gone,
      has been removed, has been deleted, isnt here, is not here, isnt a github pages site here, 410 gone, unknown page`),
    subjects: 'page file directory url resource article post product site webpage content document item listing',
    fillers: `the this that a an or and it its is was were are be been has have we you your youre were re there here sorry oops whoops ooops
      uh oh ouch hmm error http status code requested looking look for looks like seems to could couldnt cant cannot can not what
      anymore any more on our server at location unfortunately but im i afraid tried trying reach no of in`,
  },
  {
    name: 'German',
    phrases:
      split(`nicht gefunden, nichts gefunden, nicht finden, existiert nicht, existiert leider nicht, nicht vorhanden, gibt es nicht,
      gibt es leider nicht, nicht mehr verfügbar, seite nicht verfügbar, ist nicht verfügbar, nicht auffindbar`),
    subjects: 'seite datei artikel inhalt webseite objekt produkt',
    fillers: `die diese der das es wir sie von ihnen konnte konnten kann können wurde werden ist leider fehler hoppla ups huch gesuchte
      angeforderte gewünschte aufgerufene entschuldigung tut uns leid mehr oder verzeichnis`,
  },
  {
    name: 'French',
    phrases: split(`introuvable, non trouvée, non trouvé, pas été trouvée, pas trouvé, pas trouvée, nexiste pas, nexiste plus,
      pas être trouvée, pas pu être trouvée, impossible de trouver, ne trouvons pas, plus disponible, page inexistante, rien trouvé`),
    subjects: 'page fichier article contenu produit',
    fillers:
      'la le cette ce est semble na nest ne peut nous navons vous que cherchez recherchez demandée recherchée erreur oups désolé désolés mais ou répertoire',
  },
  {
    name: 'Spanish',
    phrases:
      split(`no encontrada, no encontrado, no se encontró, no se encuentra, no se ha encontrado, no fue encontrada, no existe,
      podido encontrar, no pudimos encontrar, no podemos encontrar, no se pudo encontrar, no se puede encontrar, no encontramos,
      no está disponible, nada encontrado`),
    subjects: 'página pagina archivo artículo contenido producto',
    fillers:
      'la el esta esa que buscas busca estás está buscando solicitada error lo sentimos vaya ups no se ha hemos ya pero o directorio',
  },
  {
    name: 'Norwegian',
    phrases: split(
      'fant ikke, finner ikke, ikke funnet, finnes ikke, eksisterer ikke, ikke finne, fann ikkje, finst ikkje, ikke finnes, ingenting funnet',
    ),
    subjects: 'siden side sida filen artikkelen',
    fillers: 'vi den denne du leter lette etter ble kan kunne beklager feil oi oisann dessverre lenger men',
  },
  {
    name: 'Swedish',
    phrases: split(
      'hittades inte, inte hittas, inte hitta, hittar inte, hittade inte, finns inte, ej hittas, sidan saknas, existerar inte, inget hittades',
    ),
    subjects: 'sidan sida filen artikeln',
    fillers: 'vi den här denna du söker sökte letar efter kan kunde gick det att tyvärr fel hoppsan oj längre men',
  },
  {
    name: 'Danish',
    phrases: split('ikke fundet, findes ikke, ikke findes, ikke finde, eksisterer ikke, intet fundet'),
    subjects: 'siden side filen artiklen',
    fillers: 'vi den denne du leder søger efter blev kan kunne beklager fejl ups hov desværre længere ønskede men',
  },
  {
    name: 'Finnish',
    phrases: split('ei löytynyt, ei löydy, ei ole olemassa, emme löytäneet, ei löydetty, ei ole enää'),
    subjects: 'sivua sivu tiedostoa',
    fillers: 'etsimääsi hakemaasi pyytämääsi haettua tätä valitettavasti virhe hups oho pahoittelut mitään saatavilla',
  },
  {
    name: 'Dutch',
    phrases: split('niet gevonden, niet worden gevonden, niet vinden, bestaat niet, niets gevonden'),
    subjects: 'pagina bestand',
    fillers: 'de deze die we je u zoekt kan kon kunnen konden is worden helaas fout oeps meer opgevraagde',
  },
  {
    name: 'Italian',
    phrases: split('non trovata, non trovato, non è stata trovata, non esiste, impossibile trovare, essere trovata'),
    subjects: 'pagina',
    fillers: 'la questa che cerchi stai cercando richiesta errore spiacenti ops non può più',
  },
  {
    name: 'Portuguese',
    phrases: split('não encontrada, não encontrado, não foi encontrada, não existe, ser encontrada, não encontramos'),
    subjects: 'página arquivo',
    fillers: 'a esta essa que você procura solicitada erro desculpe ops não pode',
  },
  {
    name: 'Polish',
    phrases: split(
      'nie znaleziono, nie istnieje, nie została znaleziona, nie została odnaleziona, nie znaleziona, nie można znaleźć',
    ),
    subjects: 'strona strony',
    fillers: 'ta tej szukana której szukasz błąd niestety przepraszamy',
  },
  {
    name: 'Czech',
    phrases: split('nenalezena, nebyla nalezena, neexistuje'),
    subjects: 'stránka',
    fillers: 'tato požadovaná chyba bohužel',
  },
  { name: 'Turkish', phrases: split('bulunamadı, mevcut değil'), subjects: 'sayfa', fillers: 'bu aradığınız hata üzgünüz' },
  {
    name: 'Russian and Ukrainian',
    phrases: split('не найдена, не найдено, не существует, не знайдено, не знайдена, не існує'),
    subjects: 'страница страницы сторінка сторінку сторінки',
    fillers: 'эта такой запрашиваемая ошибка извините ничего помилка',
  },
];

/** Languages without spaces between words, so each phrase holds its subject. */
export const UNSPACED_PHRASES: readonly string[] =
  split(`ページが見つかりません, ページは見つかりません, ページは存在しません, 页面不存在, 页面未找到,
  找不到页面, 未找到页面, 找不到網頁, 頁面不存在, 找不到頁面, 페이지를 찾을 수 없습니다`);

/** What an error page tells its visitor after the heading, and a film or an article of that name does not. */
export const ADVICE =
  /sorry|looking for|(?:you|the) requested|make sure|been (?:re)?moved|mistyped|(?:check|typed) the|go back|home ?page|try (?:a |the |our )?search|leider|startseite|désolé|accueil|sentimos|inicio|beklager|forsiden|tyvärr|startsidan|valitettavasti|etusivu|helaas/i;
